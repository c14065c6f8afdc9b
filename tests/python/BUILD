load("@rules_python//python:defs.bzl", "py_library", "py_test")

py_library(
    name = "support",
    testonly = True,
    srcs = ["programs.py"],
    data = ["//examples:files"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//services/python:kiln",
        "//tests/e2e:harness",
        "//tests/e2e:modules",
        "//tests/farm:support",
        "//tests/interpreter:runner",
        "//tests/support:binaries",
        "//tests/support:junit",
    ],
)

[
    py_test(
        name = name,
        srcs = [name + ".py"],
        deps = [":support"],
    )
    for name in [
        "builder_test",
        "client_test",
        "launch_test",
        "process_test",
    ]
]

py_test(
    name = "install_test",
    srcs = ["install_test.py"],
    data = ["//services/python:project"],
    deps = [":support"],
)

py_test(
    name = "current_libraries_test",
    srcs = [
        "builder_test.py",
        "client_test.py",
        "current_libraries_test.py",
        "process_test.py",
    ],
    tags = ["slow"],
    deps = [":support"],
)
