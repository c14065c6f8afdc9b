package(default_visibility = ["//visibility:public"])

exports_files(glob([
    "*.ll",
    "*.ptx",
    "*.txtpb",
]))

filegroup(
    name = "examples",
    srcs = glob(["*.txtpb"]),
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
