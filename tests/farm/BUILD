load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "support",
    testonly = True,
    srcs = glob(
        ["*.py"],
        exclude = ["*_test.py"],
    ),
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//services/python:messages",
        "//tests/e2e:harness",
        "//tests/e2e:modules",
        "//tests/support:binaries",
        "//tests/support:daemon",
        "//tests/support:junit",
        "//tests/support:nginx",
        "//tests/support:process",
        "//tests/support:redis",
        "//tests/support:server",
        "//tests/support:tools",
    ],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        tags = ["slow"] if source == "chaos_test.py" else [],
        deps = [":support"],
    )
    for source in glob(["*_test.py"])
]
