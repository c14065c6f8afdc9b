load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

package(default_testonly = True)

cc_library(
    name = "program",
    srcs = ["program.cc"],
    hdrs = ["program.h"],
    visibility = ["//tests/interpreter:__pkg__"],
    deps = [
        ":block",
        ":error",
        ":module",
        ":parser",
        ":thread",
        "//tests/interpreter:program",
        "@system//:absl",
    ],
)

cc_library(
    name = "parser",
    srcs = ["parser.cc"],
    hdrs = ["parser.h"],
    deps = [
        ":error",
        ":forms",
        ":instruction_parser",
        ":lexer",
        ":module",
        ":order",
        ":scopes",
        ":variable_parser",
        "@system//:absl",
    ],
)

cc_library(
    name = "variable_parser",
    srcs = ["variable_parser.cc"],
    hdrs = ["variable_parser.h"],
    deps = [
        ":error",
        ":instruction_parser",
        ":lexer",
        ":module",
        ":scopes",
        ":spaces",
        "//tests/interpreter:floats",
    ],
)

cc_library(
    name = "instruction_parser",
    srcs = ["instruction_parser.cc"],
    hdrs = ["instruction_parser.h"],
    deps = [
        ":error",
        ":forms",
        ":lexer",
        ":module",
        ":scopes",
        "@system//:absl",
    ],
)

cc_library(
    name = "scopes",
    srcs = ["scopes.cc"],
    hdrs = ["scopes.h"],
    deps = [
        ":error",
        ":module",
        "@system//:absl",
    ],
)

cc_library(
    name = "lexer",
    srcs = ["lexer.cc"],
    hdrs = ["lexer.h"],
    deps = [
        ":error",
        "@system//:absl",
    ],
)

cc_library(
    name = "order",
    srcs = ["order.cc"],
    hdrs = ["order.h"],
    deps = [
        ":module",
        "@llvm//:headers",
    ],
)

cc_library(
    name = "block",
    srcs = ["block.cc"],
    hdrs = ["block.h"],
    deps = [
        ":error",
        ":thread",
        "@system//:absl",
    ],
)

cc_library(
    name = "forms",
    srcs = [
        "comparison_forms.cc",
        "control_forms.cc",
        "float_forms.cc",
        "forms.cc",
        "integer_forms.cc",
        "matrix_forms.cc",
        "memory_forms.cc",
        "warp_forms.cc",
    ],
    hdrs = ["forms.h"],
    deps = [
        ":error",
        ":mnemonic",
        ":spaces",
        ":system_calls",
        ":thread",
        "//tests/interpreter:floats",
        "//tests/interpreter:matrix",
        "@system//:absl",
    ],
)

cc_library(
    name = "system_calls",
    srcs = ["system_calls.cc"],
    hdrs = ["system_calls.h"],
    deps = [
        ":error",
        ":thread",
        "//tests/interpreter:printf",
        "@system//:absl",
    ],
)

cc_library(
    name = "thread",
    srcs = ["thread.cc"],
    hdrs = ["thread.h"],
    deps = [
        ":error",
        ":module",
        ":spaces",
        "//tests/interpreter:floats",
        "//tests/interpreter:memory",
        "//tests/interpreter:program",
    ],
)

cc_library(
    name = "module",
    hdrs = ["module.h"],
    deps = [
        ":mnemonic",
        ":spaces",
        ":types",
        "//tests/interpreter:memory",
        "@system//:absl",
    ],
)

cc_library(
    name = "mnemonic",
    hdrs = ["mnemonic.h"],
    deps = [
        ":types",
        "@system//:absl",
    ],
)

cc_library(
    name = "spaces",
    hdrs = ["spaces.h"],
    deps = [":types"],
)

cc_library(
    name = "types",
    srcs = ["types.cc"],
    hdrs = ["types.h"],
    deps = [
        "//tests/interpreter:floats",
        "@system//:absl",
    ],
)

cc_library(
    name = "error",
    hdrs = ["error.h"],
    deps = ["@system//:absl"],
)

cc_test(
    name = "program_test",
    size = "small",
    srcs = ["program_test.cc"],
    deps = [
        ":program",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)
