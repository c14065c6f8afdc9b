load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.py"],
    deps = [
        "//tests/e2e:harness",
        "//tests/e2e:modules",
    ],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        deps = [
            ":harness",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]
