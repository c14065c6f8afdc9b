load("@rules_cc//cc:defs.bzl", "cc_library")
load("@rules_python//python:defs.bzl", "py_library", "py_test")

package(default_testonly = True)

# Registers and memory.
cc_library(
    name = "wave",
    srcs = [
        "addressing.cc",
        "operand.cc",
        "wave.cc",
    ],
    hdrs = [
        "addressing.h",
        "chip.h",
        "mode.h",
        "operand.h",
        "wave.h",
    ],
    deps = [
        "//tests/interpreter:floats",
        "//tests/interpreter:memory",
        "@system//:absl",
    ],
)

cc_library(
    name = "operations",
    srcs = [
        "division.cc",
        "division.h",
        "float_operations.cc",
        "integer_operations.cc",
        "operations.cc",
    ],
    hdrs = ["operations.h"],
    deps = [
        ":wave",
        "//tests/interpreter:floats",
        "@llvm//:on_demand",
    ],
)

cc_library(
    name = "decoder",
    srcs = [
        "access.cc",
        "arithmetic.cc",
        "control.cc",
        "decoder.cc",
        "lane_moves.cc",
        "matrices.cc",
        "statement.cc",
        "step.cc",
        "step.h",
    ],
    hdrs = [
        "decoder.h",
        "instructions.h",
        "statement.h",
    ],
    deps = [
        ":operations",
        ":wave",
        "//tests/interpreter:matrix",
        "@llvm//:on_demand",
        "@system//:absl",
    ],
)

cc_library(
    name = "program",
    srcs = [
        "code_object.cc",
        "code_object.h",
        "dispatch.cc",
        "dispatch.h",
        "host.cc",
        "host.h",
        "messages.cc",
        "messages.h",
        "program.cc",
    ],
    hdrs = ["program.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":decoder",
        ":wave",
        "//tests/interpreter:floats",
        "//tests/interpreter:memory",
        "//tests/interpreter:printf",
        "//tests/interpreter:program",
        "@llvm//:on_demand",
        "@system//:absl",
    ],
)

py_library(
    name = "snippets",
    srcs = ["snippets.py"],
    deps = [
        "//tests/gpu",
        "//tests/gpu:case",
        "//tests/interpreter:runner",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)

py_test(
    name = "instructions_test",
    size = "small",
    srcs = ["instructions_test.py"],
    deps = [
        ":snippets",
        "//tests/interpreter:runner",
        "//tests/support:junit",
    ],
)

py_test(
    name = "runtime_test",
    srcs = ["runtime_test.py"],
    deps = [
        ":snippets",
        "//tests/gpu:case",
        "//tests/interpreter:runner",
        "//tests/support:junit",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)
