load("@rules_python//python:defs.bzl", "py_library")

package(default_visibility = ["//tests:__subpackages__"])

# kiln.v1 alone.
py_library(
    name = "messages",
    srcs = glob(["kiln/v1/*.py"]),
    imports = ["."],
)

py_library(
    name = "kiln",
    srcs = glob(["kiln/**/*.py"]),
    imports = ["."],
)

filegroup(
    name = "project",
    srcs = glob(
        ["**"],
        exclude = [
            "BUILD",
            "**/__pycache__/**",
        ],
    ),
    visibility = [
        "//build:__pkg__",
        "//tests:__subpackages__",
    ],
)
