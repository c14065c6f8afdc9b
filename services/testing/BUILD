load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = ["//services:__subpackages__"])

cc_library(
    name = "fixtures",
    testonly = True,
    srcs = ["fixtures.cc"],
    hdrs = ["fixtures.h"],
    data = ["//:install"],
    deps = [
        "//protos:compiler",
        "//services/async:wait",
        "//services/base:wire",
        "//services/coordinator",
        "//services/pool",
        "//services/worker:protocol",
        "@system//:absl",
    ],
)

cc_library(
    name = "variants",
    testonly = True,
    srcs = ["variants.cc"],
    hdrs = ["variants.h"],
    deps = [
        "//protos:compiler",
        "@system//:absl",
        "@system//:protobuf",
    ],
)
