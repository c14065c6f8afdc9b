load("@rules_cc//cc:defs.bzl", "cc_binary")
load("@rules_python//python:defs.bzl", "py_test")

cc_binary(
    name = "probe",
    testonly = True,
    srcs = ["probe.cc"],
    deps = ["@llvm"],
)

py_test(
    name = "sweep_test",
    srcs = ["sweep_test.py"],
    data = [":probe"],
    tags = ["slow"],
    deps = [
        "//tests/e2e:harness",
        "//tests/e2e:modules",
        "//tests/support:install",
        "//tests/support:junit",
        "//tests/support:process",
        "//tests/support:tools",
    ],
)
