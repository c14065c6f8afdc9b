load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//services/base:link.bzl", "runtime_linkopts")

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
        ":access",
        ":drain",
        ":health_descriptor",
        ":inflate_limit",
        ":metrics",
        ":probe",
        ":request_log",
        ":service",
        ":transfer_guard",
        "//core:status_macros",
        "//services/base:address",
        "//services/base:constants",
        "//services/base:parallel",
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
        ":call",
        ":exchange",
        ":stream_session",
        "//services/async:task",
        "//services/base:wire",
        "@system//:absl",
        "@system//:grpc",
    ],
)

cc_binary(
    name = "kilnd",
    srcs = ["main.cc"],
    linkopts = runtime_linkopts("../lib/kiln"),
    visibility = ["//:__pkg__"],
    deps = [
        ":descriptors",
        ":flags",
        ":server",
        "//core:status_macros",
        "//services/async:threads",
        "//services/async:wait",
        "//services/base:constants",
        "//services/base:text",
        "//services/coordinator",
        "//services/frontend:installed",
        "//services/launch:toolchain",
        "//services/pool",
        "//services/steps:offered_tools",
        "@system//:absl",
    ],
)

cc_test(
    name = "server_test",
    size = "medium",
    srcs = ["server_test.cc"],
    visibility = ["//tests/sanitize:__pkg__"],
    deps = [
        ":server",
        "//services/base:constants",
        "//services/client",
        "//services/testing:fixtures",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "inflate_limit",
    srcs = ["inflate_limit.cc"],
    hdrs = ["inflate_limit.h"],
    linkopts = ["-Wl,--wrap=inflate"],
    deps = ["@system//:grpc"],
)

cc_library(
    name = "access",
    srcs = ["access.cc"],
    hdrs = ["access.h"],
    deps = [
        ":tokens",
        "//core:status_macros",
        "//services/base:mutex",
        "//services/base:secrets",
        "@system//:absl",
        "@system//:grpc",
    ],
)

cc_library(
    name = "call",
    srcs = ["call.cc"],
    hdrs = ["call.h"],
    deps = [
        ":access",
        ":drain",
        ":exchange",
        ":metrics",
        ":request_log",
        ":transfer_guard",
        "//core:status_macros",
        "//services/async:threads",
        "//services/base:constants",
        "//services/base:secrets",
        "//services/coordinator",
        "@system//:absl",
        "@system//:grpc",
    ],
)

cc_library(
    name = "drain",
    srcs = ["drain.cc"],
    hdrs = ["drain.h"],
    deps = [
        "//services/base:call_context",
        "//services/base:mutex",
    ],
)

cc_library(
    name = "flags",
    srcs = ["flags.cc"],
    hdrs = ["flags.h"],
    deps = [
        ":server",
        "//core:status_macros",
        "//services/base:address",
        "//services/base:constants",
        "//services/cache:cache_flags",
        "//services/cache:cache_options",
        "//services/coordinator",
        "//services/frontend:installed",
        "//services/pool:pool_flags",
        "//services/pool:pool_options",
        "//services/pool:version",
        "@system//:absl",
        "@system//:cli11",
    ],
)

cc_library(
    name = "metrics",
    srcs = ["metrics.cc"],
    hdrs = ["metrics.h"],
    deps = [
        ":request_log",
        ":request_record",
        "//services/base:address",
        "//services/base:constants",
        "//services/base:enum_names",
        "//services/base:text",
        "//services/coordinator",
        "@system//:absl",
        "@system//:prometheus",
    ],
)

cc_library(
    name = "request_log",
    srcs = ["request_log.cc"],
    hdrs = ["request_log.h"],
    deps = [
        ":request_record",
        "//services/base:enum_names",
        "//services/base:io",
        "//services/base:mutex",
        "//services/base:text",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)

cc_library(
    name = "request_record",
    hdrs = ["request_record.h"],
    deps = [
        "//protos:compiler",
        "@system//:absl",
    ],
)

cc_library(
    name = "stream_session",
    srcs = ["stream_session.cc"],
    hdrs = ["stream_session.h"],
    deps = [
        ":call",
        "//services/async:notice",
        "//services/async:task",
        "//services/base:mutex",
        "//services/base:retry_hint",
        "//services/base:text",
        "//services/base:wire",
        "//services/coordinator:validate",
        "@system//:absl",
    ],
)

cc_test(
    name = "flags_test",
    size = "small",
    srcs = ["flags_test.cc"],
    deps = [
        ":flags",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "descriptors",
    srcs = ["descriptors.cc"],
    hdrs = ["descriptors.h"],
    linkopts = ["-Wl,--wrap=accept4"],
)

cc_library(
    name = "exchange",
    srcs = ["exchange.cc"],
    hdrs = ["exchange.h"],
    deps = [
        "//services/async:task",
        "//services/async:threads",
        "//services/base:mutex",
        "//services/base:retry_hint",
        "//services/base:wire",
        "@system//:absl",
        "@system//:grpc",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "tokens",
    srcs = ["tokens.cc"],
    hdrs = ["tokens.h"],
    deps = [
        "//services/base:digest",
        "//services/base:secrets",
        "@system//:absl",
    ],
)

cc_test(
    name = "tokens_test",
    size = "small",
    srcs = ["tokens_test.cc"],
    deps = [
        ":tokens",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "transfer_guard",
    srcs = ["transfer_guard.cc"],
    hdrs = ["transfer_guard.h"],
    deps = [
        ":exchange",
        "//services/base:constants",
        "//services/base:retry_hint",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)
