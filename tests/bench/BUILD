load("@rules_cc//cc:defs.bzl", "cc_binary")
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
        ":timing",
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
        "//services/python:messages",
        "//tests/support:install",
        "//tests/support:process",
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
        ":timing",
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
        "//services/python:messages",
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
        "//services/python:messages",
        "//tests/support:install",
        "//tests/support:server",
    ],
)

py_library(
    name = "timing",
    srcs = ["timing.py"],
)

py_library(
    name = "generate",
    srcs = ["generate.py"],
    deps = [
        ":corpus",
    ],
)

py_library(
    name = "cold",
    srcs = ["cold.py"],
    deps = [
        ":corpus",
        ":kiln_calls",
        ":stock",
        ":table",
        ":timing",
        "//tests/support:server",
    ],
)

py_library(
    name = "edit",
    srcs = ["edit.py"],
    deps = [
        ":corpus",
        ":generate",
        ":kiln_calls",
        ":stock",
        ":table",
        ":timing",
        "//tests/support:server",
    ],
)

py_library(
    name = "hits",
    srcs = ["hits.py"],
    data = [
        ":rpc_load",
        "//tests/bench/inputs:axpy.cc",
    ],
    deps = [
        ":corpus",
        ":generate",
        ":kiln_calls",
        ":recipe",
        ":stock",
        ":table",
        ":timing",
        "//services/python:messages",
        "//tests/support:install",
        "//tests/support:process",
        "//tests/support:server",
        "//tests/support:tools",
    ],
)

py_library(
    name = "stream",
    srcs = ["stream.py"],
    deps = [
        ":generate",
        ":kiln_calls",
        ":recipe",
        ":stock",
        ":table",
        ":timing",
        "//services/python:messages",
        "//tests/support:server",
    ],
)

py_library(
    name = "scale",
    srcs = ["scale.py"],
    data = [
        ":disk_load",
    ],
    deps = [
        ":corpus",
        ":generate",
        ":kiln_calls",
        ":memory",
        ":recipe",
        ":stock",
        ":table",
        ":timing",
        "//tests/support:install",
        "//tests/support:process",
        "//tests/support:server",
    ],
)

py_library(
    name = "summary",
    srcs = ["summary.py"],
    deps = [":table"],
)

py_binary(
    name = "chart",
    srcs = ["chart.py"],
    deps = [":summary"],
)

py_test(
    name = "chart_test",
    size = "small",
    srcs = ["chart_test.py"],
    data = ["//:figures"],
    deps = [
        ":bench",
        ":chart",
        ":corpus",
        ":latency",
        ":summary",
        ":table",
        "//tests/support:install",
        "//tests/support:junit",
    ],
)

py_binary(
    name = "bench",
    srcs = ["bench.py"],
    deps = [
        ":against_nvcc",
        ":chart",
        ":cold",
        ":corpus",
        ":edit",
        ":hits",
        ":kiln_calls",
        ":kiln_ir",
        ":latency",
        ":launch",
        ":memory",
        ":mlir",
        ":recipe",
        ":scale",
        ":source",
        ":source_waits",
        ":stock",
        ":stream",
        ":summary",
        ":triton_ways",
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
        ":cold",
        ":corpus",
        ":edit",
        ":generate",
        ":hits",
        ":kiln_ir",
        ":latency",
        ":memory",
        ":scale",
        ":stream",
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

cc_binary(
    name = "disk_load",
    srcs = ["disk_load.cc"],
    deps = [
        "//services/base:unique_fd",
        "//services/cache:disk_store",
    ],
)

cc_binary(
    name = "rpc_load",
    srcs = ["rpc_load.cc"],
    deps = [
        "//protos:compiler_grpc",
        "@system//:absl",
        "@system//:grpc",
    ],
)

py_library(
    name = "mlir",
    srcs = ["mlir.py"],
    data = ["//examples:mlir"],
    visibility = ["//tests/mlir:__pkg__"],
    deps = [
        ":corpus",
        ":kiln_calls",
        ":recipe",
        ":table",
        ":timing",
        "//tests/support:install",
        "//tests/support:server",
        "//tests/support:tools",
    ],
)

py_library(
    name = "source",
    srcs = ["source.py"],
    data = [
        "//:install",
        "//tests/bench/inputs:sources",
    ],
    deps = [
        ":machine_code",
        ":recipe",
        ":table",
        ":timing",
        "//tests/support:binaries",
        "//tests/support:install",
        "//tests/support:server",
        "//tests/support:tools",
    ],
)

py_test(
    name = "source_test",
    srcs = ["source_test.py"],
    deps = [
        ":source",
        ":source_waits",
        "//tests/support:junit",
    ],
)

py_library(
    name = "triton_ways",
    srcs = [
        "triton_program.py",
        "triton_ways.py",
    ],
    deps = [
        ":kiln_calls",
        ":table",
        ":timing",
        "//services/python:kiln",
        "//tests/support:process",
        "//tests/support:server",
        "//tests/triton:kernels",
        "//tests/triton:releases",
    ],
)

py_library(
    name = "nvrtc",
    srcs = ["nvrtc.py"],
    deps = [
        ":recipe",
        "//tests/support:tools",
    ],
)

py_library(
    name = "source_waits",
    srcs = ["source_waits.py"],
    deps = [
        ":kiln_calls",
        ":memory",
        ":nvrtc",
        ":source",
    ],
)

py_library(
    name = "launch",
    srcs = ["launch.py"],
    deps = [
        ":kiln_calls",
        ":source",
    ],
)

py_library(
    name = "against_nvcc",
    srcs = ["against_nvcc.py"],
    deps = [":source"],
)

py_test(
    name = "against_nvcc_test",
    srcs = ["against_nvcc_test.py"],
    deps = [
        ":against_nvcc",
        "//tests/support:junit",
    ],
)
