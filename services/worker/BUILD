load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "protocol",
    hdrs = ["protocol.h"],
    visibility = ["//services:__subpackages__"],
)
