load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "generator",
    testonly = True,
    srcs = [
        "choices.py",
        "generator.py",
        "operations.py",
    ],
    deps = [
        "//protos:python",
        "//tests/ir:builder",
    ],
)

py_library(
    name = "mutator",
    testonly = True,
    srcs = ["mutator.py"],
    deps = ["//protos:python"],
)

py_test(
    name = "property_test",
    size = "medium",
    srcs = ["property_test.py"],
    data = ["//:install"],
    deps = [
        ":generator",
        ":mutator",
        "//protos:python",
        "//tests/support:junit",
        "//tests/support:server",
    ],
)

py_test(
    name = "findings_test",
    size = "small",
    srcs = ["findings_test.py"],
    data = ["//:install"],
    deps = [
        "//protos:python",
        "//tests/ir:builder",
        "//tests/support:junit",
        "//tests/support:server",
    ],
)
