# The interfaces for plugins, and their helpers. See README.md.

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//build:plugin.bzl", "headers_only")
load("//tests/support:unit.bzl", "unit_tests")

package(default_visibility = [
    "//core:__subpackages__",
    "//inputs:__subpackages__",
    "//services/worker:__pkg__",
    "//tests:__subpackages__",
])

# What a plugin may include. The worker holds the code, whole.
_PLUGIN_API = [
    ":assembly_input",
    ":byte_floats",
    ":matrices",
    ":words",
    ":codegen",
    ":conversions",
    ":decompressor",
    ":device_library",
    ":diagnostic_codes",
    ":diagnostics",
    ":errata",
    ":identity",
    ":input",
    ":inspector",
    ":job",
    ":kernels",
    ":llvm_options",
    ":lowering",
    ":math_table",
    ":memory_file",
    ":occupancy",
    ":packer",
    ":plugin",
    ":rewriting",
    ":status_macros",
    ":target",
    ":text",
    ":traps",
    ":users",
    "//core/builtins",
    "//core/builtins:matrix_instructions",
]

headers_only(
    name = "plugin_api",
    visibility = ["//visibility:public"],
    deps = _PLUGIN_API,
)

cc_library(
    name = "plugin_host",
    linkopts = ["-rdynamic"],
    visibility = ["//visibility:public"],
    deps = _PLUGIN_API + ["@system//:whole_archives"],
)

filegroup(
    name = "headers",
    srcs = glob(["*.h"]) + ["README.md"],
    visibility = ["//:__pkg__"],
)

cc_library(
    name = "assembly_input",
    hdrs = ["assembly_input.h"],
    deps = [
        ":diagnostics",
        ":job",
        "//protos:compiler",
        "@system//:absl",
    ],
)

cc_library(
    name = "codegen",
    srcs = ["codegen.cc"],
    hdrs = ["codegen.h"],
    deps = [
        ":diagnostics",
        ":job",
        ":status_macros",
        ":text",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "conversions",
    srcs = ["conversions.cc"],
    hdrs = ["conversions.h"],
    deps = [":lowering"],
    alwayslink = True,
)

cc_library(
    name = "decompressor",
    srcs = ["decompressor.cc"],
    hdrs = ["decompressor.h"],
    deps = [
        ":text",
        "@llvm",
        "@system//:absl",
        "@system//:lz4",
    ],
    alwayslink = True,
)

cc_library(
    name = "device_library",
    srcs = ["device_library.cc"],
    hdrs = ["device_library.h"],
    deps = [
        ":diagnostics",
        ":target",
        ":text",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "diagnostic_codes",
    hdrs = ["diagnostic_codes.h"],
    visibility = ["//visibility:public"],
    deps = ["//protos:compiler"],
)

cc_library(
    name = "diagnostics",
    srcs = ["diagnostics.cc"],
    hdrs = ["diagnostics.h"],
    deps = [
        ":diagnostic_codes",
        "//protos:compiler",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "errata",
    srcs = ["errata.cc"],
    hdrs = ["errata.h"],
    deps = ["@llvm"],
    alwayslink = True,
)

cc_library(
    name = "identity",
    srcs = ["identity.cc"],
    hdrs = ["identity.h"],
    deps = [
        ":text",
        "//protos:toolchain",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "input",
    srcs = ["input.cc"],
    hdrs = ["input.h"],
    deps = [
        ":diagnostics",
        ":job",
        ":target",
        "//protos:compiler",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "inspector",
    srcs = ["inspector.cc"],
    hdrs = ["inspector.h"],
    deps = [
        ":occupancy",
        ":text",
        "//protos:compiler",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "job",
    hdrs = ["job.h"],
    deps = [
        ":diagnostics",
        "//protos:compiler",
    ],
)

cc_library(
    name = "kernels",
    srcs = ["kernels.cc"],
    hdrs = ["kernels.h"],
    deps = [
        ":diagnostics",
        ":target",
        ":users",
        "//protos:kernel",
        "@llvm",
    ],
    alwayslink = True,
)

cc_library(
    name = "llvm_options",
    srcs = ["llvm_options.cc"],
    hdrs = ["llvm_options.h"],
    deps = ["@llvm"],
    alwayslink = True,
)

cc_library(
    name = "lowering",
    srcs = ["lowering.cc"],
    hdrs = ["lowering.h"],
    deps = [
        ":matrices",
        ":text",
        "//protos:compiler",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "math_table",
    hdrs = ["math_table.h"],
)

cc_library(
    name = "memory_file",
    srcs = ["memory_file.cc"],
    hdrs = ["memory_file.h"],
    deps = ["@system//:absl"],
    alwayslink = True,
)

cc_library(
    name = "occupancy",
    srcs = ["occupancy.cc"],
    hdrs = ["occupancy.h"],
    deps = ["//protos:kernel"],
    alwayslink = True,
)

cc_library(
    name = "packer",
    hdrs = ["packer.h"],
    deps = [
        ":diagnostics",
        "//protos:compiler",
        "@system//:absl",
    ],
)

cc_library(
    name = "plugin",
    hdrs = ["plugin.h"],
    deps = [
        ":target",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "rewriting",
    srcs = ["rewriting.cc"],
    hdrs = ["rewriting.h"],
    deps = [
        ":conversions",
        "@llvm",
    ],
    alwayslink = True,
)

cc_library(
    name = "status_macros",
    hdrs = ["status_macros.h"],
    visibility = ["//visibility:public"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "target",
    hdrs = ["target.h"],
    deps = [
        ":diagnostics",
        ":job",
        ":math_table",
        "//protos:compiler",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    deps = [
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "traps",
    srcs = ["traps.cc"],
    hdrs = ["traps.h"],
    deps = ["@llvm"],
    alwayslink = True,
)

cc_library(
    name = "users",
    srcs = ["users.cc"],
    hdrs = ["users.h"],
    deps = [
        ":diagnostics",
        "@llvm",
    ],
    alwayslink = True,
)

unit_tests(
    name = "tests",
    srcs = ["input_test.cc"],
    deps = [
        ":input",
        ":status_macros",
        "//tests/support:compiling",
        "@llvm",
    ],
)

cc_library(
    name = "words",
    srcs = ["words.cc"],
    hdrs = ["words.h"],
    deps = [
        ":lowering",
        "@llvm",
    ],
    alwayslink = True,
)

cc_library(
    name = "byte_floats",
    srcs = ["byte_floats.cc"],
    hdrs = ["byte_floats.h"],
    deps = [":lowering"],
    alwayslink = True,
)

cc_library(
    name = "matrices",
    hdrs = ["matrices.h"],
    deps = [
        "//protos:ir",
        "@llvm",
    ],
)

cc_library(
    name = "source_mark",
    hdrs = ["source_mark.h"],
)
