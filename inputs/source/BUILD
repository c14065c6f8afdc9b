# Source code, in the worker. clang itself is in a library of its own.

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//build:plugin.bzl", "headers_only")

# For the users' kernels, not for Kiln itself.
filegroup(
    name = "headers",
    srcs = glob(["include/*.*"]),
    visibility = [
        "//:__pkg__",
        "//inputs/source/clang:__pkg__",
    ],
)

filegroup(
    name = "hip_headers",
    srcs = glob(["include/hip/*"]),
    visibility = [
        "//:__pkg__",
        "//inputs/source/clang:__pkg__",
    ],
)

cc_library(
    name = "header_set",
    srcs = ["header_set.cc"],
    hdrs = ["header_set.h"],
    deps = [
        ":tree",
        "@llvm",
    ],
)

cc_library(
    name = "input",
    srcs = ["input.cc"],
    hdrs = ["input.h"],
    visibility = ["//inputs:__pkg__"],
    deps = [
        ":header_set",
        ":request_site",
        "//core:input",
        "//core:status_macros",
        "//core:text",
        "//inputs:library",
        "@llvm",
    ],
)

cc_library(
    name = "request_site",
    srcs = ["request_site.cc"],
    hdrs = ["request_site.h"],
    deps = [
        ":header_set",
        ":site",
        ":tree",
        "//core:input",
        "@llvm",
    ],
)

cc_library(
    name = "site",
    hdrs = ["site.h"],
    visibility = [
        "//inputs/source/clang:__pkg__",
        "//services/worker:__pkg__",
    ],
    deps = ["//protos:frontend"],
)

# The worker holds the code.
headers_only(
    name = "library_api",
    visibility = ["//inputs/source/clang:__pkg__"],
    deps = [
        ":site",
        ":tree",
        "//core:plugin_api",
    ],
)

cc_library(
    name = "tree",
    hdrs = ["tree.h"],
)
