# Single steps of other compilers, as both kiln-launch and kilnd run them.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//tests/support:unit.bzl", "UNOPTIMIZED")

package(default_visibility = ["//services:__subpackages__"])

cc_library(
    name = "entry",
    srcs = ["entry.cc"],
    hdrs = ["entry.h"],
    deps = [
        "//protos:compiler",
        "//protos:steps",
        "//services/cache:store",
        "@system//:absl",
    ],
)

cc_library(
    name = "execute",
    srcs = ["execute.cc"],
    hdrs = ["execute.h"],
    deps = [
        ":scratch",
        ":tool",
        "//core:status_macros",
        "//protos:steps",
        "//services/base:call_context",
        "//services/base:constants",
        "//services/base:environment",
        "//services/base:text",
        "//services/frontend:child",
        "@system//:absl",
    ],
)

cc_library(
    name = "offered_tools",
    srcs = ["offered_tools.cc"],
    hdrs = ["offered_tools.h"],
    deps = [
        ":execute",
        ":tool",
        "//core:status_macros",
        "//protos:steps",
        "//services/base:call_context",
        "//services/base:parallel",
        "//services/frontend:libraries",
        "@system//:absl",
    ],
)

cc_library(
    name = "rules",
    srcs = ["rules.cc"],
    hdrs = ["rules.h"],
    deps = [
        "//core:status_macros",
        "//protos:steps",
        "//services/base:digest",
        "//services/base:text",
        "@system//:absl",
        "@system//:re2",
    ],
)

cc_library(
    name = "scratch",
    srcs = ["scratch.cc"],
    hdrs = ["scratch.h"],
    deps = [
        "//services/base:environment",
        "//services/base:io",
        "//services/base:text",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)

cc_library(
    name = "tool",
    srcs = ["tool.cc"],
    hdrs = ["tool.h"],
    deps = [
        "//core:status_macros",
        "//protos:launch",
        "//protos:steps",
        "//services/base:environment",
        "//services/cache:store",
        "//services/frontend:child",
        "//services/frontend:libraries",
        "//services/frontend:run_memory",
        "//services/frontend:watch",
        "@system//:absl",
        "@system//:re2",
    ],
)

cc_test(
    name = "steps_test",
    size = "small",
    srcs = ["rules_test.cc"],
    copts = UNOPTIMIZED,
    deps = [
        ":entry",
        ":rules",
        "@system//:gtest_main",
    ],
)
