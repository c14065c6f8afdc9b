load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(default_testonly = True)

cc_library(
    name = "value",
    hdrs = ["value.h"],
    deps = ["@llvm"],
)

cc_library(
    name = "findings",
    hdrs = ["findings.h"],
)

cc_library(
    name = "arithmetic",
    srcs = [
        "arithmetic.cc",
        "scalars.cc",
        "scalars.h",
    ],
    hdrs = ["arithmetic.h"],
    deps = [
        ":findings",
        ":value",
        "@llvm",
    ],
)

cc_library(
    name = "storage",
    srcs = ["storage.cc"],
    hdrs = ["storage.h"],
    deps = [
        ":findings",
        ":value",
        "@llvm",
    ],
)

cc_library(
    name = "launch",
    srcs = ["launch.cc"],
    hdrs = ["launch.h"],
    deps = [
        ":arithmetic",
        ":findings",
        ":storage",
        "@llvm",
    ],
)

cc_binary(
    name = "evaluate",
    srcs = ["main.cc"],
    visibility = ["//tests/generator:__pkg__"],
    deps = [
        ":launch",
        "@llvm",
    ],
)
