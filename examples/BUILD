load("@rules_cc//cc:defs.bzl", "cc_binary")

package(default_visibility = ["//visibility:public"])

exports_files(glob([
    "*.ll",
    "*.ptx",
    "*.py",
    "*.txtpb",
]))

filegroup(
    name = "examples",
    srcs = glob(["*.txtpb"]),
)

filegroup(
    name = "files",
    srcs = glob(["**/*.*"]),
)

filegroup(
    name = "sources",
    srcs = glob([
        "*.cl",
        "*.cu",
        "*.hip",
    ]),
)

filegroup(
    name = "mlir",
    srcs = glob(["*.mlir"]),
)

[
    filegroup(
        name = project + "_project",
        srcs = glob([project + "/*"]),
    )
    for project in [
        "bazel",
        "cmake",
        "launch",
    ]
]

cc_binary(
    name = "jit",
    srcs = ["cmake/jit.cc"],
    deps = ["//services/client"],
)
