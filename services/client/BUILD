load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "client",
    srcs = ["client.cc"],
    hdrs = ["client.h"],
    visibility = ["//visibility:public"],
    deps = [
        "//protos:compiler",
        "//protos:compiler_grpc",
        "//services/base:address",
        "//services/base:constants",
        "@system//:absl",
        "@system//:grpc",
    ],
)
