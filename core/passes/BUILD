# What is done to an LLVM module.

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tests/support:unit.bzl", "unit_tests")

package(default_visibility = ["//core:__subpackages__"])

cc_library(
    name = "debug_info",
    srcs = ["debug_info.cc"],
    hdrs = ["debug_info.h"],
    deps = [
        "//core:diagnostics",
        "//core:job",
        "@llvm",
    ],
)

cc_library(
    name = "float_options",
    srcs = ["float_options.cc"],
    hdrs = ["float_options.h"],
    deps = [
        "//protos:options",
        "@llvm",
    ],
)

cc_library(
    name = "futile_promotion",
    srcs = ["futile_promotion.cc"],
    hdrs = ["futile_promotion.h"],
    deps = [
        "//core:llvm_options",
        "@llvm",
    ],
)

cc_library(
    name = "generate",
    srcs = ["generate.cc"],
    hdrs = ["generate.h"],
    deps = [
        ":futile_promotion",
        "//core:codegen",
        "//core:diagnostics",
        "//core:errata",
        "//core:status_macros",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "link",
    srcs = ["link.cc"],
    hdrs = ["link.h"],
    deps = [
        "//core:diagnostics",
        "//core:status_macros",
        "//core:text",
        "//core:users",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "link_libraries",
    srcs = ["link_libraries.cc"],
    hdrs = ["link_libraries.h"],
    deps = [
        ":link",
        ":opencl",
        ":symbols",
        "//core:device_library",
        "//core:diagnostics",
        "//core:status_macros",
        "//core:target",
        "//core:text",
        "//core:users",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "mc_assembler",
    srcs = ["mc_assembler.cc"],
    hdrs = ["mc_assembler.h"],
    deps = [
        "//core:diagnostics",
        "//core:status_macros",
        "//core:text",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "opencl",
    srcs = ["opencl.cc"],
    hdrs = ["opencl.h"],
    deps = ["@llvm"],
)

cc_library(
    name = "optimize",
    srcs = ["optimize.cc"],
    hdrs = ["optimize.h"],
    deps = [
        ":eager_inlining",
        ":futile_promotion",
        ":large_loops",
        "//core:target",
        "//core/passes/errata:common",
        "@llvm",
    ],
)

cc_library(
    name = "retarget",
    srcs = ["retarget.cc"],
    hdrs = ["retarget.h"],
    deps = [
        "//core:diagnostics",
        "//core:input",
        "//core:text",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "shared_memory",
    srcs = ["shared_memory.cc"],
    hdrs = ["shared_memory.h"],
    deps = [
        "//core:diagnostics",
        "//core:job",
        "//core:kernels",
        "//core:lowering",
        "//core:status_macros",
        "//core:target",
        "//core:text",
        "//core/passes/split:symbol_graph",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "symbols",
    srcs = ["symbols.cc"],
    hdrs = ["symbols.h"],
    deps = [
        "//core:diagnostics",
        "//core:target",
        "//core:text",
        "//core:users",
        "//core/passes/legalize:c_library",
        "@llvm",
    ],
)

cc_library(
    name = "verify",
    srcs = ["verify.cc"],
    hdrs = ["verify.h"],
    deps = [
        "//core:diagnostics",
        "//core:input",
        "@llvm",
        "@system//:absl",
    ],
)

unit_tests(
    name = "tests",
    srcs = [
        "futile_promotion_test.cc",
        "large_copies_test.cc",
        "passes_test.cc",
    ],
    deps = ["//tests/support:compiling"],
)

cc_library(
    name = "large_copies",
    srcs = ["large_copies.cc"],
    hdrs = ["large_copies.h"],
    visibility = ["//core:__subpackages__"],
    deps = ["@llvm"],
)

cc_library(
    name = "large_loops",
    srcs = ["large_loops.cc"],
    hdrs = ["large_loops.h"],
    deps = [
        "//core:source_mark",
        "@llvm",
    ],
)

cc_library(
    name = "eager_inlining",
    srcs = ["eager_inlining.cc"],
    hdrs = ["eager_inlining.h"],
    deps = [
        "//core:source_mark",
        "@llvm",
    ],
)
