# One folder for each format. They depend on the top of core alone.

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tests/support:unit.bzl", "unit_tests")

cc_library(
    name = "inputs",
    srcs = ["inputs.cc"],
    hdrs = ["inputs.h"],
    visibility = [
        "//services/worker:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//core:input",
        "//inputs/assembly:input",
        "//inputs/kiln_ir:input",
        "//inputs/llvm:input",
        "//inputs/mlir:input",
        "//inputs/source:input",
    ],
)

cc_library(
    name = "library",
    srcs = ["library.cc"],
    hdrs = ["library.h"],
    visibility = [
        "//inputs:__subpackages__",
        "//services/worker:__pkg__",
    ],
    deps = [
        "//core:identity",
        "//core:text",
        "@llvm",
        "@system//:absl",
    ],
)

unit_tests(
    name = "tests",
    srcs = ["inputs_test.cc"],
    deps = ["//tests/support:compiling"],
)
