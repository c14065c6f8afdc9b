load("@rules_python//python:defs.bzl", "py_library", "py_test")

filegroup(
    name = "llvm7",
    srcs = glob([
        "llvm7/*.bc",
        "llvm7/*.ll",
    ]),
    visibility = ["//tests:__subpackages__"],
)

py_library(
    name = "modules",
    testonly = True,
    srcs = ["modules.py"],
    data = [
        ":llvm7",
        "//examples",
        "//examples:saxpy.ll",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/support:install",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)

py_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.py"],
    data = ["//:install"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//services/python:messages",
        "//tests/support:install",
        "//tests/support:process",
        "//tests/support:server",
        "//tests/support:tools",
    ],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        deps = [
            ":harness",
            ":modules",
            "//tests/support:binaries",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]
