load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//services/base:link.bzl", "QUICK_START_LINKOPTS", "runtime_linkopts")
load("//tests/support:unit.bzl", "unit_tests")

cc_library(
    name = "protocol",
    hdrs = ["protocol.h"],
    visibility = ["//services:__subpackages__"],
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

cc_library(
    name = "memory",
    srcs = ["memory.cc"],
    hdrs = ["memory.h"],
    deps = [
        ":progress",
        ":protocol",
        "@llvm",
        "@system//:mimalloc",
    ],
)

cc_library(
    name = "sandbox",
    srcs = ["sandbox.cc"],
    hdrs = ["sandbox.h"],
    deps = [
        "//core:status_macros",
        "//services/frontend:libraries",
        "@system//:absl",
        "@system//:seccomp",
    ],
)

cc_library(
    name = "translate",
    srcs = ["translate.cc"],
    hdrs = ["translate.h"],
    deps = [
        "//core:identity",
        "//core/driver:stages",
        "//inputs:library",
        "//inputs/source:site",
        "//protos:memory",
        "//services/cache:disk_store",
        "//services/frontend:file_list",
        "//services/frontend:run_memory",
    ],
)

cc_library(
    name = "main",
    srcs = ["main.cc"],
    linkopts = [
        "-Wl,--build-id=sha1",
        # At a fixed address it needs no relocation, of which LLVM has 160,000.
        "-no-pie",
    ] + runtime_linkopts("."),
    linkstatic = True,
    deps = [
        ":channel",
        ":memory",
        ":progress",
        ":sandbox",
        ":translate",
        "//core:diagnostics",
        "//core:plugin_host",
        "//core:status_macros",
        "//core/driver:execution",
        "//core/driver:target_registry",
        "//inputs",
        "//protos:worker",
        "@llvm",
        "@system//:mimalloc",
    ],
    alwayslink = True,
)

cc_binary(
    name = "kiln-worker",
    malloc = "@system//:mimalloc",
    visibility = ["//:__pkg__"],
    deps = [":main"],
)

# BOLT needs the relocations to move functions.
cc_binary(
    name = "kiln-worker-for-tuning",
    linkopts = ["-Wl,--emit-relocs"],
    malloc = "@system//:mimalloc",
    tags = ["manual"],
    visibility = ["//tests/tuning:__pkg__"],
    deps = [":main"],
)

unit_tests(
    name = "tests",
    srcs = ["channel_test.cc"],
    deps = [
        ":channel",
        ":protocol",
        "//protos:worker",
    ],
)

cc_binary(
    name = "kiln-confine",
    srcs = ["confine.cc"],
    linkopts = QUICK_START_LINKOPTS + runtime_linkopts("."),
    visibility = ["//:__pkg__"],
    deps = [
        ":sandbox",
        "//core:status_macros",
        "@system//:absl",
    ],
)
