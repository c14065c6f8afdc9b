load("@rules_python//python:defs.bzl", "py_test")

py_test(
    name = "package_test",
    size = "large",
    srcs = ["package_test.py"],
    data = [
        "//build:package_maker",
        "//examples:mlir",
    ],
    tags = ["slow"],
    deps = [
        "//tests/e2e:harness",
        "//tests/e2e:modules",
        "//tests/support:binaries",
        "//tests/support:jail",
        "//tests/support:junit",
    ],
)
