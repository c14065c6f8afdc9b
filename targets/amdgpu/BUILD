load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//build:plugin.bzl", "kiln_plugin")

kiln_plugin(
    name = "plugin",
    srcs = ["plugin.cc"],
    plugin_name = "amdgpu",
    visibility = ["//:__pkg__"],
    deps = [
        ":backend",
        ":bundle",
        ":lowering",
        ":rocm_libraries",
        ":settings",
        ":target_id",
        "//targets/amdgpu/inspect:inspector",
    ],
)

filegroup(
    name = "data",
    srcs = ["@rocm//:device_libraries"],
    visibility = ["//:__pkg__"],
)

cc_library(
    name = "backend",
    srcs = ["backend.cc"],
    hdrs = ["backend.h"],
    deps = [
        ":checks",
        ":describe",
        ":file_directives",
        ":join",
        ":linker",
        ":math",
        ":prelinked",
        ":printf",
        ":relocatable",
        ":rocm_libraries",
        ":settings",
        ":spin_locks",
        "//core:plugin_api",
        "//targets/amdgpu/builtins:catalog",
        "//targets/amdgpu/errata",
    ],
)

cc_library(
    name = "describe",
    srcs = ["describe.cc"],
    hdrs = ["describe.h"],
    visibility = [
        "//targets/amdgpu/inspect:__pkg__",
        "//tests/fuzz:__pkg__",
    ],
    deps = [
        ":metadata",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "linker",
    srcs = ["linker.cc"],
    hdrs = ["linker.h"],
    deps = [
        "//core:plugin_api",
        "@llvm//:lld",
    ],
)

cc_library(
    name = "rocm_libraries",
    srcs = ["rocm_libraries.cc"],
    hdrs = ["rocm_libraries.h"],
    deps = [
        ":settings",
        ":target_id",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "settings",
    srcs = ["settings.cc"],
    hdrs = ["settings.h"],
    deps = [
        ":target_id",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "target_id",
    srcs = ["target_id.cc"],
    hdrs = ["target_id.h"],
    visibility = ["//targets/amdgpu:__subpackages__"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "lowering",
    srcs = ["lowering.cc"],
    hdrs = ["lowering.h"],
    deps = [
        ":math",
        ":matrices",
        ":wave_sums",
        "//core:plugin_api",
        "//targets/amdgpu/builtins:catalog",
    ],
)

cc_library(
    name = "checks",
    srcs = ["checks.cc"],
    hdrs = ["checks.h"],
    deps = [
        "//core:plugin_api",
        "//targets/amdgpu/builtins:forms",
    ],
)

cc_library(
    name = "file_directives",
    srcs = ["file_directives.cc"],
    hdrs = ["file_directives.h"],
    deps = [
        "//core:plugin_api",
    ],
)

cc_library(
    name = "spin_locks",
    srcs = ["spin_locks.cc"],
    hdrs = ["spin_locks.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "relocatable",
    srcs = ["relocatable.cc"],
    hdrs = ["relocatable.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "math",
    srcs = ["math.cc"],
    hdrs = ["math.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "printf",
    srcs = ["printf.cc"],
    hdrs = ["printf.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "prelinked",
    srcs = ["prelinked.cc"],
    hdrs = ["prelinked.h"],
    deps = [
        "//core:plugin_api",
        "//targets/amdgpu/builtins:catalog",
    ],
)

cc_library(
    name = "join",
    srcs = ["join.cc"],
    hdrs = ["join.h"],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = [
        ":metadata",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "metadata",
    srcs = ["metadata.cc"],
    hdrs = ["metadata.h"],
    deps = ["//core:plugin_api"],
)

cc_test(
    name = "metadata_test",
    size = "small",
    srcs = ["metadata_test.cc"],
    deps = [
        ":metadata",
        "@llvm",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "bundle",
    srcs = ["bundle.cc"],
    hdrs = ["bundle.h"],
    deps = [
        ":target_id",
        "//core:plugin_api",
        "//targets/amdgpu/inspect:code_object",
    ],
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
