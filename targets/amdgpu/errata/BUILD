load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "errata",
    srcs = ["errata.cc"],
    hdrs = ["errata.h"],
    visibility = ["//targets/amdgpu:__pkg__"],
    deps = [
        ":control",
        ":division",
        ":floats",
        ":integers",
        ":linkage",
        ":machine",
        ":registers",
        ":signatures",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "control",
    srcs = ["control.cc"],
    hdrs = ["control.h"],
    deps = [
        "//core:plugin_api",
    ],
)

cc_library(
    name = "division",
    srcs = ["division.cc"],
    hdrs = ["division.h"],
    deps = [
        ":hiding",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "floats",
    srcs = ["floats.cc"],
    hdrs = ["floats.h"],
    deps = [
        ":hiding",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "integers",
    srcs = ["integers.cc"],
    hdrs = ["integers.h"],
    deps = [
        ":hiding",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "hiding",
    srcs = ["hiding.cc"],
    hdrs = ["hiding.h"],
    deps = [
        "//core:plugin_api",
    ],
)

cc_library(
    name = "machine",
    srcs = ["machine.cc"],
    hdrs = ["machine.h"],
    deps = [
        "//core:plugin_api",
    ],
)

cc_library(
    name = "linkage",
    srcs = ["linkage.cc"],
    hdrs = ["linkage.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "registers",
    srcs = ["registers.cc"],
    hdrs = ["registers.h"],
    deps = [
        "//core:plugin_api",
        "//targets/amdgpu/inspect:occupancy",
    ],
)

cc_library(
    name = "signatures",
    srcs = ["signatures.cc"],
    hdrs = ["signatures.h"],
    deps = ["//core:plugin_api"],
)
