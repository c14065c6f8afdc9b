load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "harness",
    testonly = True,
    srcs = [
        "compilers.py",
        "harness.py",
        "objects.py",
    ],
    data = [
        "//:install",
        "//examples:launch_project",
    ],
    deps = [
        "//tests/support:daemon",
        "//tests/support:install",
        "//tests/support:junit",
        "//tests/support:process",
        "//tests/support:server",
        "//tests/support:tools",
    ],
)

[
    py_test(
        name = name,
        size = "large",
        srcs = [name + ".py"],
        deps = [":harness"],
    )
    for name in [
        "checkouts_test",
        "farm_test",
        "memory_test",
        "projects_test",
        "same_test",
    ]
]
