load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "catalog",
    srcs = ["catalog.cc"],
    hdrs = ["catalog.h"],
    visibility = ["//targets/amdgpu:__pkg__"],
    deps = [
        ":recipes",
        "//core:plugin_api",
        "@llvm//:clang_builtins",
    ],
)

cc_library(
    name = "recipes",
    srcs = ["recipes.cc"],
    hdrs = ["recipes.h"],
    deps = ["//core:plugin_api"],
)
