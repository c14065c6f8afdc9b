load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "common",
    srcs = [
        "addresses.cc",
        "distant_indices.cc",
        "operations.cc",
        "optimizer.cc",
        "symbols.cc",
        "unions.cc",
        "vectors.cc",
    ],
    hdrs = ["common.h"],
    visibility = ["//core:__subpackages__"],
    deps = [
        "//core:errata",
        "//core:job",
        "//core:kernels",
        "//core:llvm_options",
        "//core:rewriting",
        "//core:target",
        "//core:text",
        "//core:traps",
        "@llvm",
    ],
)
