load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "calls",
    testonly = True,
    srcs = ["calls.py"],
    deps = [
        "//services/python:messages",
        "//tests/e2e:harness",
        "//tests/ir:builder",
    ],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        deps = [
            ":calls",
            "//tests/support:binaries",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]
