load("@rules_cc//cc:defs.bzl", "cc_library")
load("@rules_python//python:defs.bzl", "py_library", "py_test")
load("//build:plugin.bzl", "kiln_plugin")

kiln_plugin(
    name = "plugin",
    srcs = ["plugin.cc"],
    plugin_name = "cpu",
    deps = [
        ":abi",
        ":backend",
        ":lowering",
    ],
)

cc_library(
    name = "abi",
    hdrs = ["abi.h"],
    visibility = ["//tests/cpu/runtime:__pkg__"],
)

cc_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    deps = [
        ":abi",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "lowering",
    srcs = ["lowering.cc"],
    hdrs = ["lowering.h"],
    deps = [
        ":abi",
        "//core:plugin_api",
    ],
)

py_library(
    name = "runner",
    testonly = True,
    srcs = ["runner.py"],
    data = [
        ":plugin",
        "//tests/cpu/runtime:launch",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/gpu",
        "//tests/gpu:case",
        "//tests/support:install",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)

py_test(
    name = "runner_test",
    srcs = ["runner_test.py"],
    data = ["//:install"],
    deps = [
        ":runner",
        "//tests/gpu:case",
        "//tests/ir:builder",
        "//tests/support:install",
        "//tests/support:junit",
    ],
)
