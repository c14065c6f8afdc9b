load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

cc_library(
    name = "protocol",
    hdrs = ["protocol.h"],
    visibility = ["//services:__subpackages__"],
)

cc_library(
    name = "builtins",
    srcs = ["builtins.cc"],
    hdrs = ["builtins.h"],
    deps = [
        "//core:job",
        "//core:lowering",
        "//core:status_macros",
        "//core:target_registry",
        "//protos:worker",
    ],
)

cc_library(
    name = "channel",
    srcs = ["channel.cc"],
    hdrs = ["channel.h"],
    deps = [
        ":protocol",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "progress",
    srcs = ["progress.cc"],
    hdrs = ["progress.h"],
    deps = [
        ":protocol",
        "@llvm",
    ],
)

cc_binary(
    name = "kiln-worker",
    srcs = ["main.cc"],
    linkopts = [
        "-Wl,--build-id=sha1",
        # At a fixed address it needs no relocation, of which LLVM has 160,000.
        "-no-pie",
    ],
    malloc = "@system//:mimalloc",
    visibility = ["//:__pkg__"],
    deps = [
        ":builtins",
        ":channel",
        ":progress",
        "//core:compilation",
        "//core:diagnostics",
        "//core:plugin_host",
        "//core:status_macros",
        "//core:target_registry",
        "//protos:worker",
        "@llvm",
        "@system//:mimalloc",
    ],
)
