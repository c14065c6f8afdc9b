load("@rules_cc//cc:defs.bzl", "cc_library")
load("//build:proto.bzl", "kiln_grpc_library", "kiln_proto_library")

package(default_visibility = ["//visibility:public"])

filegroup(
    name = "sources",
    srcs = glob(["kiln/**/*.proto"]),
)

kiln_proto_library(
    name = "diagnostic",
    src = "kiln/v1/diagnostic.proto",
)

kiln_proto_library(
    name = "kernel",
    src = "kiln/v1/kernel.proto",
)

kiln_proto_library(
    name = "ir",
    src = "kiln/v1/ir.proto",
    deps = [
        ":diagnostic",
        ":kernel",
    ],
)

kiln_proto_library(
    name = "options",
    src = "kiln/v1/options.proto",
)

kiln_proto_library(
    name = "status",
    src = "kiln/v1/status.proto",
)

kiln_proto_library(
    name = "toolchain",
    src = "kiln/v1/toolchain.proto",
)

kiln_proto_library(
    name = "compiler",
    src = "kiln/v1/compiler.proto",
    deps = [
        ":diagnostic",
        ":ir",
        ":kernel",
        ":options",
        ":status",
        ":toolchain",
    ],
)

kiln_grpc_library(
    name = "compiler_grpc",
    src = "kiln/v1/compiler.proto",
    deps = [":compiler"],
)

kiln_proto_library(
    name = "worker",
    src = "kiln/worker/v1/worker.proto",
    visibility = [
        "//core/driver:__pkg__",
        "//services:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":compiler",
        ":diagnostic",
        ":kernel",
        ":options",
    ],
)

kiln_proto_library(
    name = "memory",
    src = "kiln/local/v1/memory.proto",
    visibility = ["//services:__subpackages__"],
    deps = [":frontend"],
)

kiln_proto_library(
    name = "launch",
    src = "kiln/local/v1/launch.proto",
    visibility = ["//services:__subpackages__"],
)

kiln_proto_library(
    name = "steps",
    src = "kiln/launch/v1/steps.proto",
    visibility = ["//services:__subpackages__"],
)

kiln_grpc_library(
    name = "steps_grpc",
    src = "kiln/launch/v1/steps.proto",
    visibility = ["//services:__subpackages__"],
    deps = [":steps"],
)

kiln_proto_library(
    name = "frontend",
    src = "kiln/worker/v1/frontend.proto",
    visibility = [
        "//inputs/source:__subpackages__",
        "//services:__subpackages__",
    ],
    deps = [
        ":compiler",
        ":options",
        ":toolchain",
    ],
)

# What is installed for clients.
filegroup(
    name = "public",
    srcs = [
        name.removesuffix(".proto") + ending
        for name in glob(["kiln/v1/*.proto"])
        for ending in [
            ".proto",
            ".pb.h",
        ]
    ],
)

cc_library(
    name = "defaults",
    srcs = ["defaults.cc"],
    hdrs = ["defaults.h"],
    deps = [":compiler"],
)
