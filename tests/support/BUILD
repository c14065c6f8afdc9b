load("@rules_python//python:defs.bzl", "py_library", "py_test")

package(default_visibility = ["//tests:__subpackages__"])

py_library(
    name = "process",
    srcs = ["process.py"],
)

# Whoever uses this also needs an install: //:install, or a dist/ folder.
py_library(
    name = "install",
    srcs = ["install.py"],
    deps = [":process"],
)

py_library(
    name = "server",
    srcs = ["server.py"],
    deps = [
        ":install",
        ":process",
        "//services/python:messages",
    ],
)

py_library(
    name = "tools",
    srcs = ["tools.py"],
    deps = [":process"],
)

py_library(
    name = "jail",
    srcs = ["jail.py"],
    deps = [":process"],
)

py_library(
    name = "junit",
    srcs = ["junit.py"],
)

py_test(
    name = "junit_test",
    size = "small",
    srcs = ["junit_test.py"],
    deps = [":junit"],
)

py_library(
    name = "binaries",
    srcs = ["binaries.py"],
    deps = [":tools"],
)

py_library(
    name = "daemon",
    srcs = ["daemon.py"],
    deps = [":process"],
)

py_library(
    name = "nginx",
    srcs = ["nginx.py"],
    data = ["//deploy:nginx.conf"],
    deps = [
        ":daemon",
        ":install",
        ":tools",
    ],
)

py_library(
    name = "redis",
    srcs = ["redis.py"],
    deps = [
        ":daemon",
        ":process",
        ":tools",
    ],
)
