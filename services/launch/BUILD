# kiln-launch. See docs/launch.md, and "Other compilers" in docs/architecture.md.

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//services/base:link.bzl", "QUICK_START_LINKOPTS")
load("//tests/support:unit.bzl", "UNOPTIMIZED")

package(default_visibility = ["//services:__subpackages__"])

cc_library(
    name = "attempt",
    srcs = ["attempt.cc"],
    hdrs = ["attempt.h"],
    deps = [
        ":jobs",
        ":plan",
        ":roots",
        ":schedule",
        "//core:status_macros",
        "//protos:steps",
        "//services/base:mutex",
        "//services/frontend:watch",
        "//services/steps:scratch",
        "@system//:absl",
    ],
)

cc_library(
    name = "build",
    srcs = ["build.cc"],
    hdrs = ["build.h"],
    deps = [
        ":attempt",
        ":elf",
        ":markers",
        ":plan",
        ":roots",
        "//core:status_macros",
        "//protos:launch",
        "//services/base:call_context",
        "//services/steps:rules",
        "@system//:absl",
    ],
)

cc_library(
    name = "call_memory",
    srcs = ["call_memory.cc"],
    hdrs = ["call_memory.h"],
    deps = [
        ":build",
        ":compilers",
        ":plan",
        ":roots",
        "//protos:launch",
        "//services/base:constants",
        "//services/cache:store",
        "//services/frontend:run_memory",
        "//services/frontend:watch",
        "@system//:absl",
    ],
)

cc_library(
    name = "clang",
    srcs = ["clang.cc"],
    hdrs = ["clang.h"],
    deps = [
        ":plan",
        "//core:status_macros",
        "//services/frontend:child",
        "@system//:absl",
        "@system//:re2",
    ],
)

cc_library(
    name = "compilers",
    srcs = ["compilers.cc"],
    hdrs = ["compilers.h"],
    deps = [
        ":clang",
        ":nvcc",
        ":plan",
        "//core:status_macros",
        "//services/base:call_context",
        "//services/base:environment",
        "//services/frontend:watch",
        "//services/steps:tool",
        "@system//:absl",
    ],
)

cc_library(
    name = "elf",
    srcs = ["elf.cc"],
    hdrs = ["elf.h"],
    deps = [
        "@system//:absl",
        "@system//:re2",
    ],
)

cc_library(
    name = "farm",
    srcs = ["farm.cc"],
    hdrs = ["farm.h"],
    deps = [
        "//core:status_macros",
        "//protos:steps",
        "//protos:steps_grpc",
        "//services/base:call_context",
        "//services/cli:endpoint_options",
        "//services/client:retries",
        "//services/client:servers",
        "@system//:absl",
        "@system//:grpc",
    ],
)

cc_library(
    name = "interruption",
    srcs = ["interruption.cc"],
    hdrs = ["interruption.h"],
)

cc_library(
    name = "jobs",
    srcs = ["jobs.cc"],
    hdrs = ["jobs.h"],
    deps = [
        ":farm",
        ":records",
        ":slots",
        "//core:status_macros",
        "//protos:steps",
        "//services/async:threads",
        "//services/async:wait",
        "//services/base:io",
        "//services/base:parallel",
        "//services/base:text",
        "//services/cache",
        "//services/cache:file_leases",
        "//services/cli:endpoint_options",
        "//services/steps:entry",
        "//services/steps:execute",
        "//services/steps:tool",
        "@system//:absl",
    ],
)

cc_library(
    name = "launch",
    srcs = ["launch.cc"],
    hdrs = ["launch.h"],
    deps = [
        ":build",
        ":call_memory",
        ":compilers",
        ":interruption",
        ":plan",
        "//core:status_macros",
        "//services/base:environment",
        "//services/base:io",
        "//services/base:text",
        "//services/cli:endpoint_options",
        "//services/cli:files",
        "//services/cli:process",
        "@system//:absl",
    ],
)

cc_library(
    name = "markers",
    srcs = ["markers.cc"],
    hdrs = ["markers.h"],
    deps = [
        ":roots",
        "@system//:absl",
        "@system//:re2",
    ],
)

cc_library(
    name = "nvcc",
    srcs = ["nvcc.cc"],
    hdrs = ["nvcc.h"],
    deps = [
        ":nvcc_rule",
        ":plan",
        "//core:status_macros",
        "//services/frontend:child",
        "@system//:absl",
        "@system//:re2",
    ],
)

cc_library(
    name = "nvcc_rule",
    srcs = ["nvcc_rule.cc"],
    hdrs = ["nvcc_rule.h"],
    deps = [
        ":markers",
        ":plan",
        "@system//:absl",
    ],
)

cc_library(
    name = "plan",
    srcs = ["plan.cc"],
    hdrs = ["plan.h"],
    deps = [
        "//services/frontend:child",
        "@system//:absl",
        "@system//:re2",
    ],
)

cc_library(
    name = "real_compiler",
    srcs = ["real_compiler.cc"],
    hdrs = ["real_compiler.h"],
    deps = [
        "//services/base:environment",
        "//services/base:text",
        "//services/frontend:child",
        "//services/steps:tool",
        "@system//:absl",
    ],
)

cc_library(
    name = "records",
    srcs = ["records.cc"],
    hdrs = ["records.h"],
    deps = [
        "//services/base:digest",
        "//services/base:environment",
        "//services/base:io",
        "//services/base:text",
        "//services/base:unique_fd",
        "//services/steps:tool",
        "@system//:absl",
    ],
)

cc_library(
    name = "roots",
    srcs = ["roots.cc"],
    hdrs = ["roots.h"],
    deps = [
        "//services/steps:scratch",
        "@system//:absl",
    ],
)

cc_library(
    name = "schedule",
    srcs = ["schedule.cc"],
    hdrs = ["schedule.h"],
    deps = [
        ":plan",
        "//services/base:call_context",
        "//services/base:first_error",
        "//services/base:parallel",
        "@system//:absl",
    ],
)

cc_library(
    name = "slots",
    srcs = ["slots.cc"],
    hdrs = ["slots.h"],
    deps = [
        "//core:status_macros",
        "//services/base:call_context",
        "//services/base:mutex",
        "//services/base:unique_fd",
        "//services/cache:leases",
        "@system//:absl",
    ],
)

cc_library(
    name = "toolchain",
    srcs = ["toolchain.cc"],
    hdrs = ["toolchain.h"],
    deps = [
        ":compilers",
        ":real_compiler",
        "//core:status_macros",
        "//services/steps:scratch",
        "@system//:absl",
    ],
)

cc_binary(
    name = "kiln-launch",
    srcs = ["main.cc"],
    linkopts = QUICK_START_LINKOPTS,
    visibility = ["//:__pkg__"],
    deps = [
        ":launch",
        ":real_compiler",
        "//services/base:constants",
        "//services/base:environment",
        "//services/base:io",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_library(
    name = "diagnosis",
    srcs = ["diagnosis.cc"],
    hdrs = ["diagnosis.h"],
    deps = [
        ":farm",
        ":real_compiler",
        ":records",
        ":toolchain",
        "//core:status_macros",
        "//services/cli:endpoint_options",
        "@system//:absl",
    ],
)

cc_test(
    name = "launch_test",
    size = "small",
    srcs = [
        "plan_test.cc",
        "roots_test.cc",
    ],
    copts = UNOPTIMIZED,
    data = glob(["plans/*.txt"]),
    deps = [
        ":attempt",
        ":clang",
        ":markers",
        ":nvcc",
        ":nvcc_rule",
        ":plan",
        ":roots",
        "//services/steps:rules",
        "@system//:gtest_main",
    ],
)
