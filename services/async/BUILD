load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//services:__subpackages__",
    "//tests:__subpackages__",
])

cc_test(
    name = "async_test",
    size = "small",
    srcs = ["async_test.cc"],
    deps = [
        ":for_each",
        ":notice",
        ":threads",
        ":wait",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "for_each",
    srcs = ["for_each.cc"],
    hdrs = ["for_each.h"],
    deps = [
        ":notice",
        ":task",
        ":threads",
        "//services/base:call_context",
        "//services/base:first_error",
        "@system//:absl",
    ],
)

cc_library(
    name = "notice",
    hdrs = ["notice.h"],
    deps = [
        ":task",
        ":threads",
    ],
)

cc_library(
    name = "task",
    hdrs = ["task.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "threads",
    srcs = ["threads.cc"],
    hdrs = ["threads.h"],
    deps = ["//services/base:mutex"],
)

cc_library(
    name = "wait",
    hdrs = ["wait.h"],
    deps = [":task"],
)
