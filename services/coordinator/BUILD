load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "backend",
    hdrs = ["backend.h"],
    visibility = [
        "//services:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//protos:compiler",
        "//services/base:call_context",
        "@system//:absl",
    ],
)

cc_library(
    name = "coordinator",
    srcs = ["coordinator.cc"],
    hdrs = ["coordinator.h"],
    visibility = [
        "//services:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":backend",
        ":validate",
        "//protos:compiler",
        "//services/base:call_context",
        "//services/base:parallel",
        "@system//:absl",
    ],
)

cc_library(
    name = "validate",
    srcs = ["validate.cc"],
    hdrs = ["validate.h"],
    visibility = ["//services/server:__pkg__"],
    deps = [
        "//protos:compiler",
        "@system//:absl",
        "@system//:protobuf",
    ],
)

cc_test(
    name = "coordinator_test",
    size = "small",
    srcs = ["coordinator_test.cc"],
    deps = [
        ":coordinator",
        "//services/testing:fixtures",
        "@system//:gtest_main",
        "@system//:protobuf",
    ],
)
