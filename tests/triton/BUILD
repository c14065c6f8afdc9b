load("@rules_python//python:defs.bzl", "py_library", "py_test")

# For Triton's Python.
py_library(
    name = "kernels",
    srcs = ["triton_kernels.py"],
    visibility = ["//tests:__subpackages__"],
)

py_library(
    name = "releases",
    srcs = ["releases.py"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/support:install",
        "//tests/support:tools",
    ],
)

[
    py_test(
        name = name,
        size = "large",
        srcs = [
            "harness.py",
            main,
        ],
        data = ["//services/python:project"],
        env = {"RELEASE": release},
        main = main,
        tags = ["slow"],
        deps = [
            ":kernels",
            ":releases",
            "//tests/bench:machine_code",
            "//tests/python:support",
            "//tests/support:redis",
        ],
    )
    for name, main, release in [
        ("generating_test", "generating_test.py", "3.6"),
        ("assembling_test", "assembling_test.py", "3.9"),
        ("switch_oldest_test", "switch_test.py", "3.6"),
        ("switch_newest_test", "switch_test.py", "3.9"),
    ]
]
