load("@rules_cc//cc:defs.bzl", "cc_test")
load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "inspecting",
    testonly = True,
    srcs = ["inspecting.py"],
    deps = ["//tests/e2e:harness"],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        deps = [
            ":inspecting",
            "//tests/support:binaries",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]

cc_test(
    name = "cuda_occupancy_test",
    size = "small",
    srcs = ["cuda_occupancy_test.cc"],
    deps = [
        "//core:occupancy",
        "//targets/nvptx/inspect:occupancy",
        "@cuda_headers//:occupancy",
        "@system//:gtest_main",
    ],
)
