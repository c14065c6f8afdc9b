load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "bundle_reader",
    srcs = ["bundle_reader.cc"],
    hdrs = ["bundle_reader.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "code_object",
    srcs = ["code_object.cc"],
    hdrs = ["code_object.h"],
    visibility = ["//targets/amdgpu:__pkg__"],
    deps = [
        ":occupancy",
        "//core:plugin_api",
        "//targets/amdgpu:describe",
    ],
)

cc_library(
    name = "inspector",
    srcs = ["inspector.cc"],
    hdrs = ["inspector.h"],
    visibility = [
        "//targets/amdgpu:__pkg__",
        "//tests/fuzz:__pkg__",
    ],
    deps = [
        ":bundle_reader",
        ":code_object",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "occupancy",
    srcs = ["occupancy.cc"],
    hdrs = ["occupancy.h"],
    visibility = ["//targets/amdgpu/errata:__pkg__"],
    deps = ["//core:plugin_api"],
)
