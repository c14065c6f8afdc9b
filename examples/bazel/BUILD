load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("@rules_kiln//:defs.bzl", "kiln_binaries", "kiln_cc_library")

ARCHITECTURES = [
    "sm_90",
    "gfx942",
]

cc_library(
    name = "marker",
    hdrs = ["marker.h"],
)

kiln_binaries(
    name = "binaries",
    srcs = ["fill.cu"],
    architectures = ARCHITECTURES,
    deps = [":marker"],
)

kiln_cc_library(
    name = "kernels",
    srcs = ["fill.cu"],
    architectures = ARCHITECTURES,
    deps = [":marker"],
)

cc_binary(
    name = "embed",
    srcs = ["embed.c"],
    deps = [":kernels"],
)
