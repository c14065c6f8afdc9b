exports_files(["axpy.cc"])

_SOURCES = [
    "axpy",
    "black_scholes",
    "many_kernels",
    "row_sum",
]

_TARGET_FLAGS = {
    "gfx942": "--target=amdgcn-amd-amdhsa -mcpu=gfx942",
    "sm_90": "--target=nvptx64-nvidia-cuda -march=sm_90 --cuda-feature=+ptx90",
}

# IR as a front end hands it over: meant for O3, and not optimized yet.
[
    genrule(
        name = source + "_" + architecture,
        srcs = [source + ".cc"],
        outs = ["{}.{}.ll".format(source, architecture)],
        cmd = "$(CC) {} -std=c++20 -ffreestanding -nogpulib -nostdlibinc ".format(flags) +
              "-O3 -Xclang -disable-llvm-passes -S -emit-llvm $< -o $@",
        toolchains = ["@bazel_tools//tools/cpp:current_cc_toolchain"],
    )
    for source in _SOURCES
    for architecture, flags in _TARGET_FLAGS.items()
]

filegroup(
    name = "inputs",
    srcs = [
        "{}.{}.ll".format(source, architecture)
        for source in _SOURCES
        for architecture in _TARGET_FLAGS
    ],
    visibility = ["//tests:__subpackages__"],
)

filegroup(
    name = "sources",
    srcs = glob([
        "*.cl",
        "*.cu",
    ]),
    visibility = [
        "//tests/bench:__pkg__",
        "//tests/source:__pkg__",
    ],
)
