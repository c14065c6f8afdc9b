load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//build:archive.bzl", "static_archive")

static_archive(
    name = "archive",
    out = "libkiln_client.a",
    library = ":client",
    visibility = ["//:__pkg__"],
)

filegroup(
    name = "headers",
    srcs = glob(["include/kiln/*.h"]),
    visibility = ["//:__pkg__"],
)

cc_library(
    name = "client",
    srcs = ["client.cc"],
    hdrs = ["include/kiln/client.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":digest_first",
        ":options",
        ":retries",
        ":servers",
        ":stream",
        "//core:status_macros",
        "//protos:compiler",
        "@system//:absl",
    ],
)

cc_library(
    name = "digest_first",
    srcs = ["digest_first.cc"],
    hdrs = ["digest_first.h"],
    deps = [
        "//protos:compiler",
        "//services/base:digest",
        "//services/base:modules",
    ],
)

cc_test(
    name = "digest_first_test",
    size = "small",
    srcs = ["digest_first_test.cc"],
    visibility = ["//tests/sanitize:__pkg__"],
    deps = [
        ":client",
        ":digest_first",
        "//services/async:wait",
        "//services/base:constants",
        "//services/base:digest",
        "//services/cache:cache_options",
        "//services/cache:key",
        "//services/server",
        "//services/testing:fixtures",
        "//services/testing:variants",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "options",
    hdrs = ["include/kiln/client_options.h"],
    includes = ["include"],
    visibility = ["//visibility:public"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "retries",
    srcs = ["retries.cc"],
    hdrs = ["retries.h"],
    visibility = ["//services/launch:__pkg__"],
    deps = [
        ":options",
        ":servers",
        "//services/base:mutex",
        "//services/base:retry_hint",
        "@system//:absl",
    ],
)

cc_library(
    name = "servers",
    srcs = ["servers.cc"],
    hdrs = ["servers.h"],
    visibility = ["//services/launch:__pkg__"],
    deps = [
        ":options",
        ":silence",
        "//core:status_macros",
        "//protos:compiler_grpc",
        "//services/base:address",
        "//services/base:constants",
        "//services/base:retry_hint",
        "//services/base:secrets",
        "@system//:absl",
        "@system//:grpc",
    ],
)

cc_library(
    name = "stream",
    srcs = ["stream.cc"],
    hdrs = ["stream.h"],
    deps = [
        ":digest_first",
        ":retries",
        ":servers",
        "//services/base:mutex",
        "//services/base:retry_hint",
        "@system//:absl",
    ],
)

cc_library(
    name = "silence",
    srcs = ["silence.cc"],
    hdrs = ["silence.h"],
    deps = [
        "//services/base:digest",
        "@system//:absl",
    ],
)
