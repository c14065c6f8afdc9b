load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "catalog",
    srcs = ["catalog.cc"],
    hdrs = ["catalog.h"],
    visibility = ["//targets/amdgpu:__pkg__"],
    deps = [
        ":families",
        ":recipes",
        "//core:plugin_api",
        "//targets/amdgpu:target_id",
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
    name = "forms",
    srcs = ["forms.cc"],
    hdrs = ["forms.h"],
    visibility = ["//targets/amdgpu:__pkg__"],
    deps = [
        ":catalog",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "recipes",
    srcs = ["recipes.cc"],
    hdrs = ["recipes.h"],
    deps = ["//core:plugin_api"],
)
