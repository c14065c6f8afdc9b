load("@rules_python//python:defs.bzl", "py_binary", "py_library", "py_test")

package(default_testonly = True)

py_library(
    name = "training",
    srcs = ["training.py"],
    data = ["libraries.cu"],
    deps = [
        "//tests/gpu:compiler",
        "//tests/gpu:suite",
    ],
)

py_binary(
    name = "tune",
    srcs = ["tune.py"],
    data = [
        "//inputs/source/clang:libkiln_source_for_tuning.so",
        "//services/worker:kiln-worker-for-tuning",
    ],
    tags = ["manual"],
    deps = [":training"],
)

py_test(
    name = "training_test",
    srcs = ["training_test.py"],
    deps = [
        ":training",
        "//tests/support:junit",
    ],
)
