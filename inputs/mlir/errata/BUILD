load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//inputs/mlir:__pkg__"])

cc_library(
    name = "shared_memory",
    srcs = ["shared_memory.cc"],
    hdrs = ["shared_memory.h"],
    deps = [
        "//inputs/mlir:report",
        "@mlir//:headers",
    ],
)

cc_library(
    name = "subgroups",
    srcs = ["subgroups.cc"],
    hdrs = ["subgroups.h"],
    deps = [
        ":rewriting",
        "//inputs/mlir:vendor",
        "//inputs/mlir:words",
        "@mlir//:headers",
    ],
)

cc_library(
    name = "rewriting",
    hdrs = ["rewriting.h"],
    deps = ["@mlir//:headers"],
)

cc_library(
    name = "arithmetic",
    srcs = ["arithmetic.cc"],
    hdrs = ["arithmetic.h"],
    deps = [
        ":rewriting",
        "@mlir//:headers",
    ],
)

cc_library(
    name = "reductions",
    srcs = ["reductions.cc"],
    hdrs = ["reductions.h"],
    deps = [
        ":rewriting",
        ":subgroups",
        "//inputs/mlir:vendor",
        "//inputs/mlir:words",
        "@mlir//:headers",
    ],
)

cc_library(
    name = "small_floats",
    srcs = ["small_floats.cc"],
    hdrs = ["small_floats.h"],
    deps = [
        ":rewriting",
        "@mlir//:headers",
    ],
)
