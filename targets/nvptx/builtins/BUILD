load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "catalog",
    srcs = ["catalog.cc"],
    hdrs = ["catalog.h"],
    visibility = ["//targets/nvptx:__pkg__"],
    deps = [
        ":families",
        ":recipes",
        "//core:plugin_api",
        "//targets/nvptx:architectures",
        "@llvm//:clang_builtins",
    ],
)

cc_library(
    name = "families",
    srcs = ["families.cc"],
    hdrs = ["families.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "operands",
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    visibility = ["//targets/nvptx:__pkg__"],
    deps = [
        ":catalog",
        "//core:plugin_api",
        "//targets/nvptx:architectures",
    ],
)

cc_library(
    name = "recipes",
    srcs = ["recipes.cc"],
    hdrs = ["recipes.h"],
    deps = ["//core:plugin_api"],
)
