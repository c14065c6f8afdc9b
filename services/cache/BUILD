load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//services:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "cache",
    srcs = ["cache.cc"],
    hdrs = ["cache.h"],
    deps = [
        ":flights",
        ":leases",
        ":store",
        "//services/async:threads",
    ],
)

cc_library(
    name = "cache_flags",
    srcs = ["cache_flags.cc"],
    hdrs = ["cache_flags.h"],
    deps = [
        ":cache_options",
        "//services/base:text",
        "@system//:absl",
        "@system//:cli11",
    ],
)

cc_library(
    name = "cache_options",
    srcs = ["cache_options.cc"],
    hdrs = ["cache_options.h"],
    deps = [
        ":cache",
        ":disk_store",
        ":memory_store",
        ":redis_client",
        ":redis_leases",
        ":redis_options",
        ":redis_store",
        ":store",
        "//core:status_macros",
        "//services/base:environment",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_library(
    name = "disk_store",
    srcs = ["disk_store.cc"],
    hdrs = ["disk_store.h"],
    deps = [
        ":entry",
        ":store",
        "//services/base:io",
        "//services/base:text",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)

cc_library(
    name = "entry",
    srcs = ["entry.cc"],
    hdrs = ["entry.h"],
    deps = [
        ":store",
        "@system//:absl",
    ],
)

cc_library(
    name = "flights",
    srcs = ["flights.cc"],
    hdrs = ["flights.h"],
    deps = [
        ":store",
        "//protos:compiler",
        "//services/async:notice",
        "//services/async:task",
        "//services/base:call_context",
        "//services/base:mutex",
        "@system//:absl",
    ],
)

cc_library(
    name = "key",
    srcs = ["key.cc"],
    hdrs = ["key.h"],
    deps = [
        ":store",
        "//protos:compiler",
        "//protos:defaults",
        "//protos:worker",
        "//services/base:chip",
        "//services/base:constants",
        "//services/base:modules",
        "@system//:absl",
    ],
)

cc_library(
    name = "memory_store",
    srcs = ["memory_store.cc"],
    hdrs = ["memory_store.h"],
    deps = [
        ":store",
        "//services/base:mutex",
        "@system//:absl",
    ],
)

cc_library(
    name = "store",
    hdrs = ["store.h"],
    deps = [
        "//protos:status",
        "//services/base:digest",
        "@system//:absl",
    ],
)

cc_test(
    name = "cache_test",
    size = "small",
    srcs = ["cache_test.cc"],
    deps = [
        ":cache",
        ":memory_store",
        "//services/async:wait",
        "@system//:gtest_main",
    ],
)

cc_test(
    name = "entry_test",
    size = "small",
    srcs = ["entry_test.cc"],
    deps = [
        ":entry",
        "@system//:gtest_main",
    ],
)

cc_test(
    name = "flights_test",
    size = "small",
    srcs = ["flights_test.cc"],
    deps = [
        ":flights",
        "//services/async:notice",
        "//services/async:wait",
        "@system//:gtest_main",
    ],
)

cc_test(
    name = "key_test",
    size = "small",
    srcs = ["key_test.cc"],
    deps = [
        ":key",
        "//services/testing:variants",
        "@system//:absl",
        "@system//:gtest_main",
        "@system//:protobuf",
    ],
)

cc_test(
    name = "store_test",
    size = "small",
    srcs = ["store_test.cc"],
    deps = [
        ":disk_store",
        ":memory_store",
        ":store",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "leases",
    hdrs = ["leases.h"],
    deps = [":store"],
)

cc_library(
    name = "redis_client",
    srcs = ["redis_client.cc"],
    hdrs = ["redis_client.h"],
    deps = [
        ":redis_connection",
        ":redis_options",
        "//core:status_macros",
        "//services/base:mutex",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_library(
    name = "redis_leases",
    srcs = ["redis_leases.cc"],
    hdrs = ["redis_leases.h"],
    deps = [
        ":leases",
        ":redis_client",
        "//services/base:mutex",
        "@system//:absl",
    ],
)

cc_library(
    name = "redis_options",
    srcs = ["redis_options.cc"],
    hdrs = ["redis_options.h"],
    deps = [
        "//core:status_macros",
        "//services/base:address",
        "//services/base:secrets",
        "@system//:absl",
    ],
)

cc_test(
    name = "redis_options_test",
    size = "small",
    srcs = ["redis_options_test.cc"],
    deps = [
        ":redis_options",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "redis_store",
    srcs = ["redis_store.cc"],
    hdrs = ["redis_store.h"],
    deps = [
        ":entry",
        ":redis_client",
        ":store",
        "@system//:absl",
    ],
)

cc_library(
    name = "redis_connection",
    srcs = ["redis_connection.cc"],
    hdrs = ["redis_connection.h"],
    deps = [
        ":redis_options",
        "//core:status_macros",
        "@hiredis",
        "@system//:absl",
        "@system//:ssl",
    ],
)

cc_library(
    name = "file_leases",
    srcs = ["file_leases.cc"],
    hdrs = ["file_leases.h"],
    deps = [
        ":leases",
        "//services/base:mutex",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)
