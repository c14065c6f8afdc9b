load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("@rules_python//python:defs.bzl", "py_library", "py_test")

package(
    default_testonly = True,
    default_visibility = ["//tests:__subpackages__"],
)

cc_library(
    name = "program",
    hdrs = ["program.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "memory",
    hdrs = ["memory.h"],
)

cc_library(
    name = "floats",
    srcs = ["floats.cc"],
    hdrs = ["floats.h"],
    linkopts = [
        "-lz",
        "-lzstd",
    ],
    deps = [
        "@llvm//:headers",
        "@llvm//:lib/libLLVMDemangle",
        "@llvm//:lib/libLLVMSupport",
    ],
)

cc_library(
    name = "printf",
    srcs = ["printf.cc"],
    hdrs = ["printf.h"],
    deps = ["@system//:absl"],
)

cc_binary(
    name = "interpret",
    srcs = ["main.cc"],
    deps = [
        ":program",
        "//tests/interpreter/amdgpu:program",
        "//tests/interpreter/ptx:program",
        "@system//:absl",
    ],
)

py_library(
    name = "runner",
    srcs = ["runner.py"],
    data = [":interpret"],
    deps = [
        "//services/python:kiln",
        "//tests/gpu",
        "//tests/gpu:case",
        "//tests/support:install",
    ],
)

cc_test(
    name = "floats_test",
    size = "small",
    srcs = ["floats_test.cc"],
    deps = [
        ":floats",
        "@system//:gtest_main",
    ],
)

cc_test(
    name = "printf_test",
    size = "small",
    srcs = ["printf_test.cc"],
    deps = [
        ":printf",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "matrix",
    hdrs = ["matrix.h"],
    visibility = [":__subpackages__"],
    deps = [":floats"],
)

py_test(
    name = "layouts_test",
    srcs = ["layouts_test.py"],
    data = ["triton_products.py"],
    tags = ["slow"],
    deps = [
        "//tests/ir:programs",
        "//tests/python:support",
        "//tests/triton:releases",
    ],
)
