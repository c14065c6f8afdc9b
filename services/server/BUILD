load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//services/base:link.bzl", "QUICK_START_LINKOPTS")

genrule(
    name = "health_generate",
    srcs = ["health.proto"],
    outs = [
        "health.pb.cc",
        "health.pb.h",
    ],
    cmd = "$(location @system//:bin/protoc) --cpp_out=$(GENDIR) $<",
    tools = ["@system//:bin/protoc"],
)

cc_library(
    name = "health_descriptor",
    srcs = [":health_generate"],
    deps = ["@system//:protobuf"],
    alwayslink = True,
)

cc_library(
    name = "probe",
    srcs = ["probe.cc"],
    hdrs = ["probe.h"],
    deps = [
        "//services/base:address",
        "//services/base:text",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)

cc_library(
    name = "server",
    srcs = ["server.cc"],
    hdrs = ["server.h"],
    visibility = [
        "//services:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":health_descriptor",
        ":probe",
        ":service",
        "//services/base:address",
        "//services/base:constants",
        "//services/coordinator",
        "@system//:absl",
        "@system//:grpc",
        "@system//:grpc_reflection",
    ],
)

cc_library(
    name = "service",
    srcs = ["service.cc"],
    hdrs = ["service.h"],
    deps = [
        "//protos:compiler_grpc",
        "//services/base:text",
        "//services/coordinator",
        "//services/coordinator:validate",
    ],
)

cc_binary(
    name = "kilnd",
    srcs = ["main.cc"],
    linkopts = QUICK_START_LINKOPTS,
    visibility = ["//:__pkg__"],
    deps = [
        ":server",
        "//services/base:address",
        "//services/base:constants",
        "//services/base:text",
        "//services/cache:cache_flags",
        "//services/coordinator",
        "//services/pool",
        "//services/pool:pool_flags",
        "@system//:absl",
        "@system//:cli11",
    ],
)

cc_test(
    name = "server_test",
    size = "medium",
    srcs = ["server_test.cc"],
    deps = [
        ":server",
        "//services/base:constants",
        "//services/client",
        "//services/testing:fixtures",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)
