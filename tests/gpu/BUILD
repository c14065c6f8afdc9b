load("@rules_cc//cc:defs.bzl", "cc_binary")
load("@rules_python//python:defs.bzl", "py_binary", "py_library", "py_test")

package(default_testonly = True)

py_library(
    name = "case",
    srcs = [
        "case.py",
        "chip.py",
    ],
    visibility = ["//tests:__subpackages__"],
)

# These run without Bazel: the machine with the GPU may have only Python.
py_library(
    name = "gpu",
    srcs = [
        "driver.py",
        "runner.py",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [":case"],
)

py_library(
    name = "porting",
    srcs = ["porting.py"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":case",
        "//tests/support:install",
    ],
)

cc_binary(
    name = "recording_ptxas",
    srcs = ["recording_ptxas.cc"],
    deps = ["@cuda//:nvptxcompiler"],
)

py_library(
    name = "compiler",
    srcs = ["compiler.py"],
    data = [
        ":recording_ptxas",
        "//:install",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":gpu",
        "//tests/support:server",
        "//tests/support:tools",
    ],
)

py_library(
    name = "suite",
    srcs = [
        "cases.py",
        "suite.py",
    ],
    data = glob(["modules/*"]) + ["//tests/e2e:llvm7"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":case",
        ":porting",
        "//tests/examples:cases",
        "//tests/ir:programs",
        "//tests/legalize:math_cases",
    ],
)

py_binary(
    name = "main",
    srcs = [
        "main.py",
        "prepare.py",
    ],
    deps = [
        ":compiler",
        ":suite",
        "//tests/errata:samples",
        "//tests/interpreter:runner",
    ],
)

[
    py_test(
        name = chip + "_test",
        size = "large",
        srcs = ["interpreters_test.py"],
        env = {
            "CHIP": chip,
            "LEVELS": levels,
        },
        main = "interpreters_test.py",
        deps = [
            ":compiler",
            ":suite",
            "//tests/interpreter:runner",
            "//tests/support:binaries",
            "//tests/support:junit",
        ],
    )
    for chip, levels in {
        "sm_75": "-O3",
        "sm_90": "-O3 -O0",
        "sm_120": "-O3",
        "gfx942": "-O3 -O0",
        "gfx1100": "-O3 -O0",
        "gfx1100_wave64": "-O3 -O0",
        "gfx1201": "-O3",
    }.items()
]

py_test(
    name = "gpu_test",
    size = "large",
    srcs = ["gpu_test.py"],
    deps = [
        ":main",
        "//tests/support:binaries",
        "//tests/support:junit",
    ],
)

py_test(
    name = "runner_test",
    size = "small",
    srcs = ["runner_test.py"],
    deps = [
        ":gpu",
        "//tests/support:junit",
    ],
)

py_test(
    name = "other_chips_test",
    size = "large",
    srcs = ["other_chips_test.py"],
    deps = [
        ":compiler",
        ":suite",
        "//tests/interpreter:runner",
        "//tests/support:junit",
    ],
)
