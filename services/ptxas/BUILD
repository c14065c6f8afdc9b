load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//services/base:link.bzl", "QUICK_START_LINKOPTS")

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        "//core:status_macros",
        "//protos:options",
        "@system//:absl",
    ],
)

cc_library(
    name = "real_ptxas",
    srcs = ["real_ptxas.cc"],
    hdrs = ["real_ptxas.h"],
    deps = [
        "//services/base:environment",
        "//services/launch",
        "//services/launch:real_compiler",
        "@system//:absl",
    ],
)

cc_library(
    name = "report",
    srcs = ["report.cc"],
    hdrs = ["report.h"],
    deps = [
        ":command_line",
        "//protos:compiler",
        "//services/base:text",
        "@cuda//:ptxas_version",
        "@system//:absl",
    ],
)

cc_binary(
    name = "kiln-ptxas",
    srcs = ["main.cc"],
    linkopts = QUICK_START_LINKOPTS,
    visibility = ["//:__pkg__"],
    deps = [
        ":command_line",
        ":real_ptxas",
        ":report",
        "//core:status_macros",
        "//services/base:io",
        "//services/base:text",
        "//services/cli:endpoint",
        "//services/cli:endpoint_options",
        "//services/cli:files",
        "//services/cli:process",
        "@system//:absl",
    ],
)
