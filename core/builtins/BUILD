load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "availability",
    srcs = ["availability.cc"],
    hdrs = ["availability.h"],
    deps = [
        ":catalog",
        ":requirement",
        ":signature",
        "//core:text",
        "@llvm",
    ],
    alwayslink = True,
)

cc_library(
    name = "builtins",
    srcs = ["builtins.cc"],
    hdrs = ["builtins.h"],
    visibility = ["//core:__pkg__"],
    deps = [
        ":availability",
        ":intrinsic",
        ":requirement",
        ":signature",
        ":unknown_name",
        "//core:lowering",
        "//core:status_macros",
        "//core:text",
        "//protos:compiler",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "catalog",
    srcs = ["catalog.cc"],
    hdrs = ["catalog.h"],
    deps = [
        "//core:lowering",
        "//core:text",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)

cc_library(
    name = "intrinsic",
    srcs = ["intrinsic.cc"],
    hdrs = ["intrinsic.h"],
    deps = [
        ":signature",
        "//core:lowering",
        "//core:status_macros",
        "//core:text",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "requirement",
    srcs = ["requirement.cc"],
    hdrs = ["requirement.h"],
    deps = ["@llvm"],
    alwayslink = True,
)

cc_library(
    name = "signature",
    srcs = ["signature.cc"],
    hdrs = ["signature.h"],
    deps = [
        "//core:lowering",
        "//core:text",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "unknown_name",
    srcs = ["unknown_name.cc"],
    hdrs = ["unknown_name.h"],
    deps = [
        ":catalog",
        "//core:text",
        "@llvm",
    ],
)

filegroup(
    name = "headers",
    srcs = glob(["*.h"]),
    visibility = ["//:__pkg__"],
)

cc_library(
    name = "matrix_instructions",
    srcs = ["matrix_instructions.cc"],
    hdrs = ["matrix_instructions.h"],
    visibility = ["//core:__pkg__"],
    deps = [
        ":availability",
        ":requirement",
        "//core:matrices",
        "//core:text",
        "@llvm",
        "@system//:absl",
    ],
    alwayslink = True,
)
