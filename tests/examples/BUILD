load("@rules_python//python:defs.bzl", "py_binary", "py_library", "py_test")

py_library(
    name = "cases",
    testonly = True,
    srcs = ["cases.py"],
    data = ["//examples:files"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//services/python:kiln",
        "//tests/gpu:case",
        "//tests/gpu:porting",
        "//tests/support:install",
    ],
)

py_test(
    name = "examples_test",
    srcs = ["examples_test.py"],
    data = ["//:install"],
    deps = [
        ":cases",
        "//tests/support:binaries",
        "//tests/support:install",
        "//tests/support:junit",
    ],
)

py_binary(
    name = "against_clang",
    testonly = True,
    srcs = ["against_clang.py"],
    data = glob(["peers/*"]) + ["//:install"],
    deps = [
        ":cases",
        "//tests/bench:machine_code",
        "//tests/support:binaries",
        "//tests/support:install",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)

py_test(
    name = "against_clang_test",
    srcs = ["against_clang_test.py"],
    deps = [
        ":against_clang",
        ":cases",
        "//tests/support:junit",
    ],
)

filegroup(
    name = "sources",
    srcs = glob(["peers/*"]),
    visibility = ["//tests/source:__pkg__"],
)
