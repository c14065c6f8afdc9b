load("@rules_python//python:defs.bzl", "py_test")

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        data = ["//examples:sources"],
        deps = [
            "//tests/e2e:harness",
            "//tests/support:binaries",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]
