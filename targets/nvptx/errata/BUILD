load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "errata",
    srcs = [
        "arithmetic.cc",
        "atomics.cc",
        "memory.cc",
        "parameters.cc",
        "private_atomics.cc",
        "signs.cc",
        "symbols.cc",
        "variables.cc",
    ],
    hdrs = ["list.h"],
    visibility = ["//targets/nvptx:__pkg__"],
    deps = [
        "//core:plugin_api",
        "//targets/nvptx:architectures",
        "//targets/nvptx:names",
    ],
)
