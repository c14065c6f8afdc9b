load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "case",
    testonly = True,
    srcs = glob(
        ["*.py"],
        exclude = ["*_test.py"],
    ),
    deps = [
        "//tests/e2e:harness",
        "//tests/e2e:modules",
        "//tests/support:binaries",
        "//tests/support:junit",
    ],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        tags = ["slow"] if source.endswith("sweep_test.py") else [],
        deps = [":case"],
    )
    for source in glob(["*_test.py"])
]
