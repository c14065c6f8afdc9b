load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")

cc_library(
    name = "job_runner",
    hdrs = ["job_runner.h"],
    visibility = [
        "//services:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        "//protos:worker",
        "//services/async:task",
        "//services/base:call_context",
        "@system//:absl",
    ],
)

cc_library(
    name = "coordinator",
    srcs = [
        "binaries.cc",
        "coordinator.cc",
        "steps.cc",
    ],
    hdrs = ["coordinator.h"],
    visibility = [
        "//services:__subpackages__",
        "//tests:__subpackages__",
    ],
    deps = [
        ":admission",
        ":build",
        ":headers",
        ":held_request",
        ":job_runner",
        ":module_names",
        ":validate",
        "//core:status_macros",
        "//protos:compiler",
        "//protos:steps",
        "//services/async:for_each",
        "//services/async:task",
        "//services/async:threads",
        "//services/base:call_context",
        "//services/base:constants",
        "//services/cache",
        "//services/cache:key",
        "//services/cache:memory_store",
        "//services/steps:entry",
        "//services/steps:offered_tools",
        "//services/steps:rules",
        "@system//:absl",
    ],
)

cc_library(
    name = "validate",
    srcs = ["validate.cc"],
    hdrs = ["validate.h"],
    visibility = ["//services/server:__pkg__"],
    deps = [
        "//core:status_macros",
        "//protos:compiler",
        "//services/base:digest",
        "//services/base:modules",
        "@system//:absl",
        "@system//:protobuf",
    ],
)

cc_test(
    name = "coordinator_test",
    size = "small",
    srcs = ["coordinator_test.cc"],
    visibility = ["//tests/sanitize:__pkg__"],
    deps = [
        ":coordinator",
        "//services/async:wait",
        "//services/testing:fixtures",
        "@system//:absl",
        "@system//:gtest_main",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "build",
    srcs = ["build.cc"],
    hdrs = ["build.h"],
    deps = [
        ":admission",
        ":batches",
        ":held_request",
        ":job_runner",
        "//protos:compiler",
        "//services/async:for_each",
        "//services/async:task",
        "//services/async:threads",
        "//services/base:call_context",
        "//services/base:constants",
        "//services/cache",
        "//services/cache:key",
        "@system//:absl",
    ],
)

cc_library(
    name = "module_names",
    srcs = ["module_names.cc"],
    hdrs = ["module_names.h"],
    deps = [
        "//protos:compiler",
        "//services/base:modules",
        "@system//:absl",
    ],
)

cc_library(
    name = "admission",
    srcs = ["admission.cc"],
    hdrs = ["admission.h"],
    deps = [
        "//services/async:notice",
        "//services/async:task",
        "//services/base:call_context",
        "//services/base:mutex",
        "//services/base:retry_hint",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_test(
    name = "admission_test",
    size = "small",
    srcs = ["admission_test.cc"],
    visibility = ["//tests/sanitize:__pkg__"],
    deps = [
        ":admission",
        "//services/async:wait",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "headers",
    srcs = ["headers.cc"],
    hdrs = ["headers.h"],
    deps = [
        ":held_request",
        "//protos:worker",
        "//services/base:modules",
        "//services/base:wire",
        "//services/cache:store",
        "@system//:absl",
    ],
)

cc_library(
    name = "held_request",
    srcs = ["held_request.cc"],
    hdrs = ["held_request.h"],
    visibility = ["//services:__subpackages__"],
    deps = [
        ":module_names",
        "//core:status_macros",
        "//protos:compiler",
        "//protos:defaults",
        "//protos:worker",
        "//services/base:digest",
        "//services/base:wire",
        "@system//:absl",
    ],
)

cc_test(
    name = "held_request_test",
    size = "small",
    srcs = ["held_request_test.cc"],
    deps = [
        ":held_request",
        "//protos:worker",
        "//services/base:digest",
        "//services/base:modules",
        "//services/base:wire",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "batches",
    srcs = ["batches.cc"],
    hdrs = ["batches.h"],
)

cc_test(
    name = "batches_test",
    size = "small",
    srcs = ["batches_test.cc"],
    deps = [
        ":batches",
        "@system//:gtest_main",
    ],
)
