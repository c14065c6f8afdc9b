load("@rules_python//python:defs.bzl", "py_test")

py_test(
    name = "ptxas_test",
    srcs = ["ptxas_test.py"],
    deps = [
        "//tests/e2e:harness",
        "//tests/formats:samples",
        "//tests/support:binaries",
        "//tests/support:junit",
    ],
)
