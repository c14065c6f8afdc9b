load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_visibility = [
    "//services:__subpackages__",
    "//tests:__subpackages__",
])

cc_library(
    name = "address",
    srcs = ["address.cc"],
    hdrs = ["address.h"],
    deps = [
        ":constants",
        "@system//:absl",
    ],
)

cc_library(
    name = "call_context",
    hdrs = ["call_context.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "constants",
    hdrs = ["constants.h"],
)

cc_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    deps = [
        ":call_context",
        ":first_error",
        "@system//:absl",
    ],
)

cc_library(
    name = "text",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "unique_fd",
    hdrs = ["unique_fd.h"],
)

cc_test(
    name = "base_test",
    size = "small",
    srcs = ["base_test.cc"],
    deps = [
        ":address",
        ":chip",
        ":text",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "digest",
    srcs = ["digest.cc"],
    hdrs = ["digest.h"],
    deps = [
        ":wire",
        "//protos:compiler",
        "@system//:absl",
        "@system//:crypto",
    ],
)

cc_library(
    name = "io",
    srcs = ["io.cc"],
    hdrs = ["io.h"],
    deps = [
        ":text",
        "@system//:absl",
    ],
)

cc_library(
    name = "modules",
    hdrs = ["modules.h"],
    deps = ["//protos:compiler"],
)

cc_library(
    name = "enum_names",
    hdrs = ["enum_names.h"],
    deps = [
        "//protos:compiler",
        "@system//:absl",
    ],
)

cc_library(
    name = "retry_hint",
    srcs = ["retry_hint.cc"],
    hdrs = ["retry_hint.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "secrets",
    srcs = ["secrets.cc"],
    hdrs = ["secrets.h"],
    deps = [
        ":text",
        ":unique_fd",
        "//core:status_macros",
        "@system//:absl",
        "@system//:crypto",
    ],
)

cc_library(
    name = "environment",
    hdrs = ["environment.h"],
)

cc_library(
    name = "mutex",
    hdrs = ["mutex.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "chip",
    srcs = ["chip.cc"],
    hdrs = ["chip.h"],
    deps = [
        "//protos:compiler",
        "@system//:absl",
    ],
)

cc_library(
    name = "first_error",
    hdrs = ["first_error.h"],
    deps = [
        ":call_context",
        ":mutex",
        "@system//:absl",
    ],
)

cc_library(
    name = "wire",
    srcs = ["wire.cc"],
    hdrs = ["wire.h"],
    deps = [
        "@system//:absl",
        "@system//:protobuf",
    ],
)
