load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "samples",
    testonly = True,
    srcs = ["samples.py"],
    data = ["//examples:scale.ptx"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//tests/support:install"],
)

[
    py_test(
        name = source.removesuffix(".py"),
        srcs = [source],
        data = [
            "//examples",
            "//examples:sources",
        ],
        deps = [
            ":samples",
            "//tests/e2e:harness",
            "//tests/support:binaries",
            "//tests/support:junit",
        ],
    )
    for source in glob(["*_test.py"])
]
