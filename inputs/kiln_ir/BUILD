# Reads Kiln IR and validates it.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "binary_reader",
    srcs = ["binary_reader.cc"],
    hdrs = ["binary_reader.h"],
    deps = [
        ":location",
        "//core:text",
        "//protos:ir",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "body",
    srcs = ["body.cc"],
    hdrs = ["body.h"],
    deps = [
        ":graph",
        ":location",
        ":op_table",
        ":operation_rules",
        ":spelling",
        ":symbols",
        ":types",
        "//core:status_macros",
        "//protos:ir",
        "@system//:absl",
    ],
)

cc_library(
    name = "call_rules",
    srcs = ["call_rules.cc"],
    hdrs = ["call_rules.h"],
    deps = [
        ":spelling",
        ":use",
        "//core:status_macros",
        "@llvm",
    ],
)

cc_library(
    name = "constants",
    srcs = ["constants.cc"],
    hdrs = ["constants.h"],
    deps = [
        ":spelling",
        ":symbols",
        ":types",
        "//core:status_macros",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "form",
    srcs = ["form.cc"],
    hdrs = ["form.h"],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["@llvm"],
)

cc_library(
    name = "graph",
    srcs = ["graph.cc"],
    hdrs = ["graph.h"],
    deps = ["@llvm"],
)

cc_library(
    name = "json_reader",
    srcs = ["json_reader.cc"],
    hdrs = ["json_reader.h"],
    deps = [
        ":json_scanner",
        ":location",
        ":spelling",
        "//core:text",
        "//protos:ir",
        "@system//:absl",
    ],
)

cc_library(
    name = "json_scanner",
    srcs = ["json_scanner.cc"],
    hdrs = ["json_scanner.h"],
    deps = [
        ":location",
        "@llvm",
    ],
)

cc_library(
    name = "location",
    srcs = ["location.cc"],
    hdrs = ["location.h"],
    visibility = [
        "//inputs/kiln_ir:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":spelling",
        "//core:text",
        "//protos:ir",
    ],
)

cc_library(
    name = "memory_rules",
    srcs = ["memory_rules.cc"],
    hdrs = ["memory_rules.h"],
    deps = [
        ":spelling",
        ":use",
        "//core:status_macros",
    ],
)

cc_library(
    name = "op_table",
    srcs = ["op_table.cc"],
    hdrs = ["op_table.h"],
    deps = [
        ":spelling",
        ":types",
        "//protos:ir",
        "@system//:absl",
    ],
)

cc_library(
    name = "operation_rules",
    srcs = ["operation_rules.cc"],
    hdrs = ["operation_rules.h"],
    deps = [
        ":call_rules",
        ":constants",
        ":matrix_rules",
        ":memory_rules",
        ":spelling",
        ":use",
        ":value_rules",
        "//core:status_macros",
        "@llvm",
    ],
)

cc_library(
    name = "source",
    srcs = ["source.cc"],
    hdrs = ["source.h"],
    visibility = [
        "//inputs/kiln_ir:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":binary_reader",
        ":form",
        ":json_reader",
        ":location",
        ":text_reader",
        ":unknowns",
        "//core:diagnostics",
        "//core:input",
        "@system//:absl",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "spelling",
    srcs = ["spelling.cc"],
    hdrs = ["spelling.h"],
    deps = [
        "//core:text",
        "@llvm",
        "@system//:absl",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "symbols",
    srcs = ["symbols.cc"],
    hdrs = ["symbols.h"],
    deps = [
        ":spelling",
        ":types",
        "//core:status_macros",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "testing",
    testonly = True,
    srcs = ["testing.cc"],
    hdrs = ["testing.h"],
    deps = [
        ":source",
        ":validate",
        "//core:diagnostics",
        "//core:text",
        "//protos:compiler",
        "@llvm",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "text_reader",
    srcs = ["text_reader.cc"],
    hdrs = ["text_reader.h"],
    deps = [
        ":location",
        ":spelling",
        "//core:text",
        "//protos:ir",
        "@llvm",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "types",
    srcs = ["types.cc"],
    hdrs = ["types.h"],
    deps = [
        ":spelling",
        "//core:status_macros",
        "//core:text",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "unknowns",
    srcs = ["unknowns.cc"],
    hdrs = ["unknowns.h"],
    deps = [
        ":location",
        ":spelling",
        "//core:text",
        "//protos:ir",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "use",
    srcs = ["use.cc"],
    hdrs = ["use.h"],
    deps = [
        ":op_table",
        ":spelling",
        ":symbols",
        ":types",
        "//protos:ir",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "validate",
    srcs = ["validate.cc"],
    hdrs = ["validate.h"],
    visibility = [
        "//inputs/kiln_ir:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":body",
        ":constants",
        ":graph",
        ":source",
        ":spelling",
        ":symbols",
        ":types",
        "//core:diagnostics",
        "//core:status_macros",
        "@system//:absl",
    ],
)

cc_library(
    name = "value_rules",
    srcs = ["value_rules.cc"],
    hdrs = ["value_rules.h"],
    deps = [
        ":constants",
        ":spelling",
        ":use",
        "//core:byte_floats",
        "//core:status_macros",
    ],
)

cc_test(
    name = "ir_test",
    size = "small",
    srcs = [
        "graph_test.cc",
        "json_reader_test.cc",
        "operation_rules_test.cc",
        "source_test.cc",
        "validate_test.cc",
    ],
    deps = [
        ":graph",
        ":json_reader",
        ":op_table",
        ":source",
        ":testing",
        "//core:text",
        "@llvm",
        "@system//:absl",
        "@system//:gtest_main",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "input",
    srcs = ["input.cc"],
    hdrs = ["input.h"],
    visibility = [
        "//inputs:__pkg__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":form",
        ":source",
        ":validate",
        "//core:input",
        "//core:status_macros",
        "//inputs/kiln_ir/lower",
        "@llvm",
    ],
)

cc_library(
    name = "matrix_rules",
    srcs = ["matrix_rules.cc"],
    hdrs = ["matrix_rules.h"],
    deps = [
        ":memory_rules",
        ":spelling",
        ":use",
        "//core:byte_floats",
        "//core:status_macros",
        "@llvm",
    ],
)
