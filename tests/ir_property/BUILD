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
        "//services/python:messages",
        "//tests/ir:builder",
    ],
)

py_library(
    name = "mutator",
    testonly = True,
    srcs = ["mutator.py"],
    deps = ["//services/python:messages"],
)

py_test(
    name = "property_test",
    size = "medium",
    srcs = ["property_test.py"],
    data = ["//:install"],
    deps = [
        ":generator",
        ":mutator",
        "//services/python:messages",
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
        "//services/python:messages",
        "//tests/ir:builder",
        "//tests/support:junit",
        "//tests/support:server",
    ],
)
