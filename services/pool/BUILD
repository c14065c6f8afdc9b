load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "connection",
    srcs = ["connection.cc"],
    hdrs = ["connection.h"],
    deps = [
        ":process",
        "//core:status_macros",
        "//services/base:call_context",
        "//services/worker:protocol",
        "@system//:absl",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "pool",
    srcs = ["pool.cc"],
    hdrs = ["pool.h"],
    visibility = [
        "//services:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":fair_queue",
        ":pool_options",
        ":workers",
        "//core:status_macros",
        "//services/async:threads",
        "//services/base:mutex",
        "//services/base:parallel",
        "//services/cache:store",
        "//services/coordinator:job_runner",
        "@system//:absl",
    ],
)

cc_library(
    name = "pool_flags",
    srcs = ["pool_flags.cc"],
    hdrs = ["pool_flags.h"],
    visibility = [
        "//services/cli:__pkg__",
        "//services/server:__pkg__",
    ],
    deps = [
        ":pool_options",
        "//services/cache:cache_flags",
        "@system//:absl",
        "@system//:cli11",
    ],
)

cc_library(
    name = "pool_options",
    srcs = ["pool_options.cc"],
    hdrs = ["pool_options.h"],
    visibility = [
        "//services:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//core:status_macros",
        "@system//:absl",
    ],
)

cc_library(
    name = "process",
    srcs = ["process.cc"],
    hdrs = ["process.h"],
    deps = [
        "//services/base:text",
        "//services/base:unique_fd",
        "//services/worker:protocol",
        "@system//:absl",
    ],
)

cc_library(
    name = "worker",
    srcs = ["worker.cc"],
    hdrs = ["worker.h"],
    deps = [
        ":connection",
        ":installation",
        ":pool_options",
        ":process",
        "//core:diagnostic_codes",
        "//core:status_macros",
        "//protos:compiler",
        "//protos:worker",
        "//services/base:call_context",
        "//services/base:text",
        "//services/coordinator:job_runner",
        "@system//:absl",
    ],
)

cc_test(
    name = "pool_test",
    size = "medium",
    srcs = [
        "fair_queue_test.cc",
        "pool_test.cc",
    ],
    visibility = ["//tests/sanitize:__pkg__"],
    deps = [
        ":fair_queue",
        ":pool",
        "//core:status_macros",
        "//services/async:wait",
        "//services/testing:fixtures",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "installation",
    srcs = ["installation.cc"],
    hdrs = ["installation.h"],
    deps = [
        "//services/base:digest",
        "@system//:absl",
    ],
)

cc_library(
    name = "fair_queue",
    srcs = ["fair_queue.cc"],
    hdrs = ["fair_queue.h"],
    deps = [
        "//services/async:notice",
        "//services/base:call_context",
        "@system//:absl",
    ],
)

cc_library(
    name = "version",
    srcs = ["version.cc"],
    hdrs = ["version.h"],
    visibility = ["//services:__subpackages__"],
    deps = [
        ":pool",
        "//services/async:wait",
        "//services/base:constants",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_library(
    name = "workers",
    srcs = ["workers.cc"],
    hdrs = ["workers.h"],
    deps = [
        ":installation",
        ":pool_options",
        ":process",
        ":worker",
        "//core:status_macros",
        "//services/base:mutex",
        "//services/cache:store",
        "@system//:absl",
    ],
)
