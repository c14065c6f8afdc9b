load("@rules_python//python:defs.bzl", "py_binary", "py_library", "py_test")

py_library(
    name = "corpus",
    srcs = ["corpus.py"],
    data = ["//tests/bench/inputs"],
    deps = ["//tests/support:install"],
)

py_library(
    name = "recipe",
    srcs = ["recipe.py"],
    deps = ["//tests/support:process"],
)

py_library(
    name = "stock",
    srcs = ["stock.py"],
    deps = [
        ":corpus",
        ":recipe",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)

py_library(
    name = "kiln_calls",
    srcs = ["kiln_calls.py"],
    data = ["//:install"],
    deps = [
        ":corpus",
        ":recipe",
        "//protos:python",
        "//tests/support:install",
        "//tests/support:server",
    ],
)

py_library(
    name = "machine_code",
    srcs = ["machine_code.py"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tests/support:tools"],
)

py_library(
    name = "table",
    srcs = ["table.py"],
)

py_library(
    name = "latency",
    srcs = ["latency.py"],
    deps = [
        ":corpus",
        ":kiln_calls",
        ":stock",
        ":table",
        "//tests/support:server",
    ],
)

py_library(
    name = "memory",
    srcs = ["memory.py"],
    deps = [
        ":corpus",
        ":kiln_calls",
        ":table",
        "//protos:python",
        "//tests/support:server",
    ],
)

py_library(
    name = "kiln_ir",
    srcs = ["kiln_ir.py"],
    data = [
        "//:install",
        "//examples",
    ],
    deps = [
        ":recipe",
        ":table",
        "//protos:python",
        "//tests/support:install",
        "//tests/support:server",
    ],
)

py_binary(
    name = "bench",
    srcs = ["bench.py"],
    deps = [
        ":corpus",
        ":kiln_ir",
        ":latency",
        ":memory",
        ":recipe",
        ":stock",
    ],
)

py_binary(
    name = "compare",
    srcs = ["compare.py"],
    deps = [
        ":corpus",
        ":kiln_calls",
        ":machine_code",
        ":recipe",
        ":stock",
    ],
)

py_test(
    name = "bench_test",
    size = "medium",
    srcs = ["bench_test.py"],
    deps = [
        ":corpus",
        ":kiln_ir",
        ":latency",
        ":memory",
        "//tests/support:junit",
    ],
)

py_test(
    name = "compare_test",
    size = "medium",
    srcs = ["compare_test.py"],
    deps = [
        ":compare",
        ":corpus",
        ":machine_code",
        "//tests/support:junit",
    ],
)

py_test(
    name = "machine_code_test",
    size = "medium",
    srcs = ["machine_code_test.py"],
    deps = [
        ":corpus",
        ":machine_code",
        ":stock",
        "//tests/support:junit",
    ],
)
