load("@rules_python//python:defs.bzl", "py_binary", "py_library", "py_test")

py_library(
    name = "case",
    testonly = True,
    srcs = ["case.py"],
    visibility = ["//tests:__subpackages__"],
)

# main.py runs without Bazel: the machine with the GPU may have only Python.
py_library(
    name = "gpu",
    testonly = True,
    srcs = [
        "cases.py",
        "driver.py",
        "main.py",
        "prepare.py",
        "runner.py",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":case",
        "//tests/support:install",
        "//tests/support:tools",
    ],
)

py_library(
    name = "suite",
    testonly = True,
    srcs = ["suite.py"],
    data = glob(["modules/*"]) + [
        "//:install",
        "//examples:saxpy.ll",
        "//tests/e2e:llvm7",
    ],
    deps = [
        ":gpu",
        "//tests/examples:cases",
        "//tests/ir:programs",
    ],
)

py_binary(
    name = "main",
    testonly = True,
    srcs = ["main.py"],
    deps = [":suite"],
)

py_test(
    name = "gpu_test",
    srcs = ["gpu_test.py"],
    deps = [
        ":gpu",
        ":suite",
        "//tests/ir:programs",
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
