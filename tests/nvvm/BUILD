load("@rules_python//python:defs.bzl", "py_test")

py_test(
    name = "numba_test",
    srcs = ["numba_test.py"],
    data = ["numba_kernels.py"],
    tags = ["slow"],
    deps = [
        "//tests/e2e:harness",
        "//tests/gpu:case",
        "//tests/interpreter:runner",
        "//tests/support:junit",
    ],
)

py_test(
    name = "matrix_test",
    srcs = [
        "libnvvm.py",
        "matrix_test.py",
    ],
    deps = [
        "//tests/e2e:harness",
        "//tests/support:junit",
        "//tests/support:tools",
    ],
)
