load("@rules_cc//cc:defs.bzl", "cc_library")
load("//build:plugin.bzl", "kiln_plugin")
load("//tests/support:unit.bzl", "unit_tests")

kiln_plugin(
    name = "plugin",
    srcs = ["plugin.cc"],
    plugin_name = "nvptx",
    visibility = ["//:__pkg__"],
    deps = [
        ":architectures",
        ":assembler",
        ":assembler_job",
        ":backend",
        ":fatbin",
        ":lowering",
        ":nvvm_dialect",
        ":ptx_input",
        ":ptx_text",
        "//targets/nvptx/inspect:inspector",
        "@cuda//:ptxas_version",
    ],
)

filegroup(
    name = "data",
    srcs = [
        "@cuda//:libdevice.10.bc",
        "@cuda//:libnvfatbin.so.13",
    ],
    visibility = ["//:__pkg__"],
)

cc_library(
    name = "architectures",
    srcs = ["architectures.cc"],
    hdrs = ["architectures.h"],
    visibility = ["//targets/nvptx:__subpackages__"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "assembler",
    srcs = [
        "built_in_assembler.cc",
        "program_assembler.cc",
    ],
    hdrs = ["assembler.h"],
    deps = [
        ":architectures",
        ":ptx_text",
        "//core:plugin_api",
        "@cuda//:nvptxcompiler",
    ],
)

cc_library(
    name = "assembler_log",
    srcs = ["assembler_log.cc"],
    hdrs = ["assembler_log.h"],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    deps = [
        ":architectures",
        ":assembler",
        ":assembler_job",
        ":assembler_log",
        ":checks",
        ":constructors",
        ":describe",
        ":join",
        ":math",
        ":names",
        ":nvvm_dialect",
        ":source_marks",
        "//core:plugin_api",
        "//targets/nvptx/builtins:catalog",
        "//targets/nvptx/builtins:operands",
        "//targets/nvptx/errata",
    ],
)

cc_library(
    name = "describe",
    srcs = ["describe.cc"],
    hdrs = ["describe.h"],
    deps = [
        ":assembler_log",
        ":cubin",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "lowering",
    srcs = ["lowering.cc"],
    hdrs = ["lowering.h"],
    deps = [
        ":architectures",
        ":math",
        ":matrices",
        ":wave_sums",
        "//core:plugin_api",
        "//targets/nvptx/builtins:catalog",
    ],
)

cc_library(
    name = "source_marks",
    srcs = ["source_marks.cc"],
    hdrs = ["source_marks.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "checks",
    srcs = ["checks.cc"],
    hdrs = ["checks.h"],
    deps = [
        ":architectures",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "constructors",
    srcs = ["constructors.cc"],
    hdrs = ["constructors.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "math",
    srcs = ["math.cc"],
    hdrs = ["math.h"],
    deps = [
        ":architectures",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "ptx_lines",
    srcs = ["ptx_lines.cc"],
    hdrs = ["ptx_lines.h"],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "join",
    srcs = ["join.cc"],
    hdrs = ["join.h"],
    deps = [
        ":describe",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "cubin",
    srcs = ["cubin.cc"],
    hdrs = ["cubin.h"],
    visibility = [
        "//targets/nvptx/inspect:__pkg__",
        "//tests/fuzz:__pkg__",
    ],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "assembler_job",
    srcs = ["assembler_job.cc"],
    hdrs = ["assembler_job.h"],
    deps = [
        ":assembler",
        ":assembler_log",
        ":ptx_lines",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "ptx_text",
    srcs = ["ptx_text.cc"],
    hdrs = ["ptx_text.h"],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = [
        ":describe",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "ptx_input",
    srcs = ["ptx_input.cc"],
    hdrs = ["ptx_input.h"],
    deps = [
        ":assembler",
        ":assembler_job",
        ":assembler_log",
        ":cubin",
        ":describe",
        ":ptx_text",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "fatbin",
    srcs = ["fatbin.cc"],
    hdrs = ["fatbin.h"],
    deps = [
        ":cubin",
        ":ptx_text",
        "//core:plugin_api",
        "@cuda//:nvfatbin_header",
    ],
)

cc_library(
    name = "names",
    hdrs = ["names.h"],
    visibility = ["//targets/nvptx:__subpackages__"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "nvvm_dialect",
    srcs = ["nvvm_dialect.cc"],
    hdrs = ["nvvm_dialect.h"],
    deps = [
        ":nvvm_matrix",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "nvvm_matrix",
    srcs = ["nvvm_matrix.cc"],
    hdrs = ["nvvm_matrix.h"],
    deps = ["//core:plugin_api"],
)

# For clang, beside the front end's own.
filegroup(
    name = "headers",
    srcs = glob(["include/*"]),
    visibility = [
        "//:__pkg__",
        "//inputs/source/clang:__pkg__",
    ],
)

unit_tests(
    name = "tests",
    srcs = ["readers_test.cc"],
    deps = [
        ":cubin",
        ":ptx_lines",
        ":ptx_text",
        "//tests/support:compiling",
    ],
)

cc_library(
    name = "matrices",
    srcs = ["matrices.cc"],
    hdrs = ["matrices.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "wave_sums",
    srcs = ["wave_sums.cc"],
    hdrs = ["wave_sums.h"],
    deps = ["//core:plugin_api"],
)
