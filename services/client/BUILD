load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "client",
    srcs = ["client.cc"],
    hdrs = ["client.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":digest_first",
        "//protos:compiler",
        "//protos:compiler_grpc",
        "//services/base:address",
        "//services/base:constants",
        "@system//:absl",
        "@system//:grpc",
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
    deps = [
        ":client",
        ":digest_first",
        "//services/base:constants",
        "//services/base:digest",
        "//services/cache:cache_options",
        "//services/server",
        "//services/testing:fixtures",
        "//services/testing:variants",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)
