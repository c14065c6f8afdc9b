load("@rules_python//python:defs.bzl", "py_library", "py_test")

package(default_testonly = True)

py_library(
    name = "harness",
    srcs = ["harness.py"],
    deps = [
        "//tests/e2e:harness",
        "//tests/interpreter:runner",
    ],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        data = [
            "warps.cuh",
            "//examples:sources",
            "//tests/bench/inputs:sources",
            "//tests/errata:sources",
            "//tests/examples:sources",
        ],
        deps = [
            ":harness",
            "//services/python:kiln",
            "//tests/support:binaries",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]
