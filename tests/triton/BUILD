load("@rules_python//python:defs.bzl", "py_library", "py_test")

# For Triton's Python.
py_library(
    name = "kernels",
    srcs = ["triton_kernels.py"],
    visibility = ["//tests/bench:__pkg__"],
)

py_test(
    name = "triton_test",
    size = "large",
    srcs = ["triton_test.py"],
    data = ["//services/python:project"],
    tags = ["slow"],
    deps = [
        ":kernels",
        "//tests/bench:machine_code",
        "//tests/python:support",
    ],
)
