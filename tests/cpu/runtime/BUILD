load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

cc_binary(
    name = "launch",
    testonly = True,
    srcs = [
        "library.cc",
        "main.cc",
    ],
    linkopts = [
        # Kernels get the runtime from this program, and from these libraries
        # what the code generator calls for rounding, f16 and i128.
        "-rdynamic",
        "-Wl,--push-state,--no-as-needed,-lm,-lgcc_s,--pop-state",
    ],
    visibility = ["//tests/cpu:__pkg__"],
    deps = [
        ":grid",
        "//tests/cpu:abi",
        "@system//:absl",
    ],
)

cc_library(
    name = "grid",
    testonly = True,
    srcs = ["grid.cc"],
    hdrs = ["grid.h"],
    deps = [
        "//tests/cpu:abi",
        "@system//:absl",
    ],
)
