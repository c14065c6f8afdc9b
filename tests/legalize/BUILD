load("@rules_python//python:defs.bzl", "py_test")

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        data = glob(["cases/*"]),
        deps = [
            "//tests/e2e:harness",
            "//tests/e2e:modules",
            "//tests/support:binaries",
            "//tests/support:install",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]
