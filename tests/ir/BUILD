load("@rules_python//python:defs.bzl", "py_library")

py_library(
    name = "builder",
    testonly = True,
    srcs = [
        "builder.py",
        "datatypes.py",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = ["//protos:python"],
)
