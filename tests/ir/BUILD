load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "builder",
    testonly = True,
    srcs = [
        "builder.py",
        "datatypes.py",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = ["//services/python:messages"],
)

py_library(
    name = "programs",
    testonly = True,
    srcs = glob(["*_cases.py"]) + [
        "arithmetic.py",
        "byte_floats.py",
        "layout.py",
        "probe.py",
        "programs.py",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        ":builder",
        "//tests/gpu:case",
    ],
)

py_library(
    name = "compiling",
    testonly = True,
    srcs = ["compiling.py"],
    data = ["//:install"],
    deps = [
        ":builder",
        "//services/python:messages",
        "//tests/support:server",
    ],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        deps = [
            ":builder",
            ":compiling",
            ":programs",
            "//services/python:messages",
            "//tests/gpu:case",
            "//tests/support:binaries",
            "//tests/support:junit",
            "//tests/support:tools",
        ],
    )
    for source in glob(["*_test.py"])
]
