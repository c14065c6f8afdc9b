load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tests/support:unit.bzl", "unit_tests")

cc_library(
    name = "aggregates",
    srcs = ["aggregates.cc"],
    hdrs = ["aggregates.h"],
    deps = [
        ":arithmetic",
        ":context",
        ":matrices",
        "//protos:ir",
    ],
)

cc_library(
    name = "arithmetic",
    srcs = ["arithmetic.cc"],
    hdrs = ["arithmetic.h"],
    deps = [
        "//core:lowering",
        "//protos:ir",
        "@llvm",
    ],
)

cc_library(
    name = "calls",
    srcs = ["calls.cc"],
    hdrs = ["calls.h"],
    deps = [
        ":aggregates",
        ":assembly",
        ":context",
        ":pointers",
        "//core:status_macros",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "context",
    hdrs = ["context.h"],
    deps = [
        ":types",
        "//core:lowering",
    ],
)

cc_library(
    name = "function",
    srcs = ["function.cc"],
    hdrs = ["function.h"],
    deps = [
        ":aggregates",
        ":arithmetic",
        ":calls",
        ":line_table",
        ":matrices",
        ":memory",
        ":parameter_copies",
        ":pointers",
        ":symbols",
        ":threads",
        ":types",
        ":wave_sums",
        "//core:byte_floats",
        "//core:conversions",
        "//core:diagnostics",
        "//core:input",
        "//core:job",
        "//core:lowering",
        "//core:status_macros",
        "//core:target",
        "//core:text",
        "//inputs/kiln_ir:source",
        "@system//:absl",
    ],
)

cc_library(
    name = "line_table",
    srcs = ["line_table.cc"],
    hdrs = ["line_table.h"],
    deps = [
        "//protos:ir",
        "@llvm",
    ],
)

cc_library(
    name = "lower",
    srcs = ["lower.cc"],
    hdrs = ["lower.h"],
    visibility = ["//inputs/kiln_ir:__pkg__"],
    deps = [
        ":function",
        ":line_table",
        ":symbols",
        ":types",
        "//core:diagnostics",
        "//core:input",
        "//core:job",
        "//core:lowering",
        "//core:status_macros",
        "//core:target",
        "//inputs/kiln_ir:source",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "memory",
    srcs = ["memory.cc"],
    hdrs = ["memory.h"],
    deps = [
        ":context",
        "//protos:ir",
    ],
)

cc_library(
    name = "pointers",
    srcs = ["pointers.cc"],
    hdrs = ["pointers.h"],
    deps = [
        ":context",
        "@llvm",
    ],
)

cc_library(
    name = "symbols",
    srcs = ["symbols.cc"],
    hdrs = ["symbols.h"],
    deps = [
        ":types",
        "//core:diagnostics",
        "//core:lowering",
        "//core:text",
        "//inputs/kiln_ir:source",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "threads",
    srcs = ["threads.cc"],
    hdrs = ["threads.h"],
    deps = [
        ":context",
        "//core:words",
        "//protos:ir",
    ],
)

cc_library(
    name = "types",
    srcs = ["types.cc"],
    hdrs = ["types.h"],
    deps = [
        "//core:lowering",
        "//protos:ir",
        "@llvm",
    ],
)

cc_library(
    name = "assembly",
    srcs = ["assembly.cc"],
    hdrs = ["assembly.h"],
    deps = [
        ":context",
        "//core:text",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

unit_tests(
    name = "tests",
    srcs = ["lower_test.cc"],
    deps = ["//tests/support:compiling"],
)

cc_library(
    name = "matrices",
    srcs = ["matrices.cc"],
    hdrs = ["matrices.h"],
    deps = [
        ":context",
        "//core:status_macros",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "wave_sums",
    srcs = ["wave_sums.cc"],
    hdrs = ["wave_sums.h"],
    deps = [
        ":arithmetic",
        ":context",
        "//core:words",
        "//protos:ir",
    ],
)

cc_library(
    name = "parameter_copies",
    srcs = ["parameter_copies.cc"],
    hdrs = ["parameter_copies.h"],
    deps = ["@llvm"],
)
