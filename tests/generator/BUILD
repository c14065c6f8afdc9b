load("@rules_python//python:defs.bzl", "py_binary", "py_library", "py_test")

package(default_testonly = True)

py_library(
    name = "generate",
    srcs = [
        "builder.py",
        "datatypes.py",
        "generate.py",
        "printing.py",
        "program.py",
        "reference.py",
        "values.py",
    ] + glob(["idioms/*.py"]),
    data = ["//tests/generator/evaluator:evaluate"],
    deps = ["//tests/support:install"],
)

py_library(
    name = "campaign",
    srcs = [
        "campaign.py",
        "reduce.py",
        "trial.py",
    ],
    data = ["//:install"],
    deps = [
        ":generate",
        "//services/python:messages",
        "//tests/errata:samples",
        "//tests/errata:stock",
        "//tests/gpu",
        "//tests/interpreter:runner",
        "//tests/support:process",
        "//tests/support:server",
    ],
)

py_binary(
    name = "main",
    srcs = ["main.py"],
    deps = [":campaign"],
)

py_test(
    name = "reference_test",
    size = "small",
    srcs = ["reference_test.py"],
    deps = [
        ":generate",
        "//tests/support:junit",
    ],
)

py_test(
    name = "host_test",
    size = "medium",
    srcs = [
        "host.py",
        "host_test.py",
    ],
    deps = [
        ":generate",
        "//tests/errata:samples",
        "//tests/support:junit",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)

py_test(
    name = "generator_test",
    size = "medium",
    srcs = ["generator_test.py"],
    deps = [
        ":campaign",
        "//tests/support:junit",
    ],
)

py_test(
    name = "stock_test",
    size = "medium",
    srcs = ["stock_test.py"],
    deps = [
        ":campaign",
        "//tests/support:junit",
    ],
)
