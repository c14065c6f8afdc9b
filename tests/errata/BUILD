load("@rules_python//python:defs.bzl", "py_library", "py_test")

package(default_testonly = True)

_AREAS = [path.removesuffix("/cases.json") for path in glob(["*/cases.json"])]

py_library(
    name = "loader",
    srcs = [
        "samples.py",
        "writing.py",
    ],
    data = ["//examples:mlir"],
    deps = [
        "//tests/gpu:case",
        "//tests/support:install",
    ],
)

[
    py_library(
        name = area + "_samples",
        srcs = glob(
            [area + "/*.py"],
            allow_empty = True,
        ),
        data = glob([area + "/**"]),
        deps = [":loader"],
    )
    for area in _AREAS
]

py_library(
    name = "samples",
    visibility = ["//tests:__subpackages__"],
    deps = [":loader"] + [area + "_samples" for area in _AREAS],
)

py_library(
    name = "stock",
    srcs = ["stock.py"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//tests/support:install",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)

[
    py_test(
        name = area + "_test",
        srcs = ["errata_test.py"],
        data = ["//:install"],
        env = {"AREA": area},
        main = "errata_test.py",
        deps = [
            area + "_samples",
            ":stock",
            "//tests/interpreter:runner",
            "//tests/support:junit",
            "//tests/support:server",
        ],
    )
    for area in _AREAS
]

py_test(
    name = "table_test",
    size = "small",
    srcs = ["table_test.py"],
    data = ["//:docs/errata.md"],
    deps = [
        ":samples",
        "//tests/support:junit",
    ],
)

filegroup(
    name = "sources",
    srcs = glob([
        "*/*.cu",
        "*/*.hip",
    ]),
    visibility = ["//tests/source:__pkg__"],
)
