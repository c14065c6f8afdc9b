load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "fatbin_reader",
    srcs = ["fatbin_reader.cc"],
    hdrs = ["fatbin_reader.h"],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "inspector",
    srcs = ["inspector.cc"],
    hdrs = ["inspector.h"],
    visibility = [
        "//targets/nvptx:__pkg__",
        "//tests/fuzz:__pkg__",
    ],
    deps = [
        ":fatbin_reader",
        ":occupancy",
        "//core:plugin_api",
        "//targets/nvptx:cubin",
    ],
)

cc_library(
    name = "occupancy",
    srcs = ["occupancy.cc"],
    hdrs = ["occupancy.h"],
    visibility = ["//tests/inspect:__pkg__"],
    deps = [
        "//core:plugin_api",
        "//targets/nvptx:cubin",
    ],
)
