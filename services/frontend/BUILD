# What a command does for source code on its own machine. clang is in //inputs/source.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//tests/support:unit.bzl", "UNOPTIMIZED")

package(default_visibility = ["//services:__subpackages__"])

cc_library(
    name = "child",
    srcs = ["child.cc"],
    hdrs = ["child.h"],
    deps = [
        ":lookups",
        "//core:status_macros",
        "//services/base:call_context",
        "//services/base:io",
        "//services/base:text",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)

cc_library(
    name = "file_list",
    srcs = ["file_list.cc"],
    hdrs = ["file_list.h"],
    deps = [
        "//protos:memory",
        "//services/base:digest",
        "//services/base:unique_fd",
        "//services/cache:store",
        "@system//:absl",
    ],
)

cc_library(
    name = "frontend",
    srcs = ["frontend.cc"],
    hdrs = ["frontend.h"],
    deps = [
        ":child",
        ":installed",
        ":translation_memory",
        "//core:status_macros",
        "//protos:frontend",
        "//protos:memory",
        "//services/base:call_context",
        "//services/base:text",
        "//services/cache:cache_options",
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
    name = "job",
    srcs = ["job.cc"],
    hdrs = ["job.h"],
    deps = [
        ":installed",
        ":language",
        ":options",
        "//core:status_macros",
        "//protos:frontend",
        "//services/base:chip",
        "//services/base:environment",
        "@system//:absl",
    ],
)

cc_test(
    name = "frontend_test",
    size = "small",
    srcs = ["job_test.cc"],
    copts = UNOPTIMIZED,
    deps = [
        ":job",
        "@system//:gtest_main",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "language",
    srcs = ["language.cc"],
    hdrs = ["language.h"],
    deps = [
        "//protos:compiler",
        "@system//:absl",
    ],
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
    name = "run_memory",
    srcs = ["run_memory.cc"],
    hdrs = ["run_memory.h"],
    deps = [
        ":file_list",
        "//services/cache:store",
        "@system//:absl",
    ],
)

cc_library(
    name = "translation_memory",
    srcs = ["translation_memory.cc"],
    hdrs = ["translation_memory.h"],
    deps = [
        ":file_list",
        ":installed",
        ":run_memory",
        "//protos:frontend",
        "//services/cache:store",
        "@system//:absl",
    ],
)

cc_library(
    name = "lookups",
    srcs = ["lookups.cc"],
    hdrs = ["lookups.h"],
)

cc_library(
    name = "libraries",
    srcs = ["libraries.cc"],
    hdrs = ["libraries.h"],
    deps = [
        ":child",
        "//core:status_macros",
        "@system//:absl",
    ],
)

cc_library(
    name = "watch",
    srcs = ["watch.cc"],
    hdrs = ["watch.h"],
    deps = [
        ":file_list",
        ":lookups",
        "//services/base:mutex",
        "@system//:absl",
    ],
)
