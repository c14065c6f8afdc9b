load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//tests/support:unit.bzl", "UNOPTIMIZED")

package(default_visibility = ["//services:__subpackages__"])

# For the users' kernels, not for Kiln itself.
filegroup(
    name = "headers",
    srcs = glob(["include/*.*"]),
    visibility = ["//:__pkg__"],
)

exports_files(["include/hip/hip_runtime.h"])

cc_library(
    name = "child",
    srcs = ["child.cc"],
    hdrs = ["child.h"],
    deps = [
        ":lookups",
        "//services/base:call_context",
        "//services/base:text",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)

cc_library(
    name = "clang_command",
    srcs = ["clang_command.cc"],
    hdrs = ["clang_command.h"],
    deps = [
        ":cuda_arch",
        ":installed",
        ":language",
        ":options",
        "//protos:options",
        "//services/base:chip",
        "@system//:absl",
    ],
)

cc_library(
    name = "cuda_arch",
    srcs = ["cuda_arch.cc"],
    hdrs = ["cuda_arch.h"],
    deps = [
        ":language",
        "@system//:absl",
    ],
)

cc_test(
    name = "frontend_test",
    size = "small",
    srcs = [
        "clang_command_test.cc",
        "cuda_arch_test.cc",
    ],
    copts = UNOPTIMIZED,
    deps = [
        ":clang_command",
        ":cuda_arch",
        "@system//:absl",
        "@system//:gtest_main",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "frontend",
    srcs = ["frontend.cc"],
    hdrs = ["frontend.h"],
    deps = [
        ":child",
        ":clang_command",
        ":cuda_arch",
        ":installed",
        ":language",
        ":make_rule",
        ":options",
        ":translation_memory",
        "//core:diagnostic_codes",
        "//core:status_macros",
        "//protos:compiler",
        "//protos:memory",
        "//services/base:call_context",
        "//services/base:chip",
        "//services/base:digest",
        "//services/base:text",
        "//services/cache:store",
        "@system//:absl",
    ],
)

cc_library(
    name = "installed",
    srcs = ["installed.cc"],
    hdrs = ["installed.h"],
    deps = [
        ":language",
        ":options",
        "//services/base:environment",
        "@system//:absl",
    ],
)

cc_library(
    name = "language",
    srcs = ["language.cc"],
    hdrs = ["language.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "make_rule",
    srcs = ["make_rule.cc"],
    hdrs = ["make_rule.h"],
    deps = [
        "//core:status_macros",
        "@system//:absl",
    ],
)

cc_library(
    name = "options",
    hdrs = ["options.h"],
)

cc_library(
    name = "file_list",
    srcs = ["file_list.cc"],
    hdrs = ["file_list.h"],
    deps = [
        ":lookups",
        "//protos:memory",
        "//services/base:digest",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)

cc_library(
    name = "lookups",
    srcs = ["lookups.cc"],
    hdrs = ["lookups.h"],
)

cc_library(
    name = "translation_memory",
    srcs = ["translation_memory.cc"],
    hdrs = ["translation_memory.h"],
    deps = [
        ":clang_command",
        ":file_list",
        "//protos:memory",
        "//services/base:environment",
        "//services/cache:store",
        "@system//:absl",
    ],
)
