load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//build:plugin.bzl", "headers_only")

# In the worker.

cc_library(
    name = "input",
    srcs = ["input.cc"],
    hdrs = ["input.h"],
    visibility = ["//inputs:__pkg__"],
    deps = [
        ":entry_point",
        ":form",
        ":names",
        ":nesting",
        "//core:input",
        "//core:status_macros",
        "//core:text",
        "//inputs:library",
        "@llvm",
    ],
)

cc_library(
    name = "form",
    srcs = ["form.cc"],
    hdrs = ["form.h"],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["@llvm"],
)

cc_library(
    name = "names",
    srcs = ["names.cc"],
    hdrs = ["names.h"],
    deps = [
        ":entry_point",
        "//core:text",
        "@llvm",
    ],
)

cc_library(
    name = "nesting",
    srcs = ["nesting.cc"],
    hdrs = ["nesting.h"],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["@llvm"],
)

cc_library(
    name = "entry_point",
    hdrs = ["entry_point.h"],
    deps = [
        ":vendor",
        "//core:plugin_api",
    ],
)

# In libkiln_mlir.so, which reaches core as a plugin does.

# It exports what it holds of MLIR, for the targets' libraries.
cc_binary(
    name = "libkiln_mlir.so",
    srcs = ["reader.cc"],
    linkopts = [
        "-Wl,--build-id=sha1",
        "-Wl,-soname,libkiln_mlir.so",
        "-Wl,--strip-all",
        # Fewer symbols to look up when it is loaded.
        "-Wl,-Bsymbolic",
    ],
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        ":dialects",
        ":entry_point",
        ":lower",
        ":report",
        ":select",
        ":translate",
        ":vendor",
        "//inputs/mlir/errata:shared_memory",
        "@mlir",
    ],
)

# What a target's library may include.
headers_only(
    name = "vendor_api",
    visibility = ["//visibility:public"],
    deps = [
        ":vendor",
        ":words",
    ],
)

filegroup(
    name = "vendor_headers",
    srcs = [
        "vendor.h",
        "words.h",
    ],
    visibility = ["//:__pkg__"],
)

cc_library(
    name = "vendor",
    hdrs = ["vendor.h"],
    visibility = [
        "//inputs/mlir/errata:__pkg__",
    ],
    deps = ["//core:plugin_api"],
)

cc_library(
    name = "dialects",
    srcs = ["dialects.cc"],
    hdrs = ["dialects.h"],
    deps = [
        ":entry_point",
        ":vendor",
        "@mlir//:headers",
    ],
)

cc_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    visibility = ["//inputs/mlir/errata:__pkg__"],
    deps = [
        "//core:plugin_api",
        "@mlir//:headers",
    ],
)

cc_library(
    name = "select",
    srcs = ["select.cc"],
    hdrs = ["select.h"],
    deps = [
        ":dialects",
        ":report",
        ":vendor",
        "@mlir//:headers",
    ],
)

cc_library(
    name = "words",
    srcs = ["words.cc"],
    hdrs = ["words.h"],
    visibility = [
        "//inputs/mlir/errata:__pkg__",
    ],
    deps = ["@mlir//:headers"],
)

cc_library(
    name = "lower",
    srcs = ["lower.cc"],
    hdrs = ["lower.h"],
    deps = [
        ":report",
        ":vendor",
        "//inputs/mlir/errata:arithmetic",
        "//inputs/mlir/errata:reductions",
        "//inputs/mlir/errata:shared_memory",
        "//inputs/mlir/errata:small_floats",
        "//inputs/mlir/errata:subgroups",
        "@mlir//:headers",
    ],
)

cc_library(
    name = "translate",
    srcs = ["translate.cc"],
    hdrs = ["translate.h"],
    deps = [
        ":entry_point",
        ":report",
        ":vendor",
        "@mlir//:headers",
    ],
)
