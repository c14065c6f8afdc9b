load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "splitting",
    testonly = True,
    srcs = ["splitting.py"],
    deps = [
        "//services/python:messages",
        "//tests/e2e:harness",
        "//tests/e2e:modules",
        "//tests/support:binaries",
        "//tests/support:process",
        "//tests/support:server",
        "//tests/support:tools",
    ],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        deps = [
            ":splitting",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]
