# Carries out a worker's jobs.

load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("//build:plugin.bzl", "kiln_plugin")
load("//tests/support:unit.bzl", "unit_tests")

package(default_visibility = [
    "//services/worker:__pkg__",
    "//tests:__subpackages__",
])

cc_library(
    name = "emit",
    srcs = ["emit.cc"],
    hdrs = ["emit.h"],
    deps = [
        ":job_context",
        "//core:errata",
        "//core:status_macros",
        "//core:target",
        "//core:text",
        "//core/passes:generate",
        "//core/passes:mc_assembler",
        "//protos:compiler",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "execution",
    srcs = ["execution.cc"],
    hdrs = ["execution.h"],
    deps = [
        ":input_registry",
        ":inspect",
        ":job_context",
        ":list_builtins",
        ":llvm_diagnostics",
        ":load",
        ":pack",
        ":parts",
        ":pipeline",
        ":positions",
        ":stages",
        "//core:assembly_input",
        "//core:kernels",
        "//core:status_macros",
        "//core/passes/split:warnings",
        "//protos:worker",
        "@system//:absl",
    ],
)

cc_library(
    name = "input_registry",
    srcs = ["input_registry.cc"],
    hdrs = ["input_registry.h"],
    deps = [
        "//core:input",
        "//core:text",
        "//protos:compiler",
        "@llvm",
    ],
)

cc_library(
    name = "inspect",
    srcs = ["inspect.cc"],
    hdrs = ["inspect.h"],
    deps = [
        ":target_registry",
        "//core:inspector",
        "//core:text",
        "//protos:compiler",
        "@llvm",
    ],
)

cc_library(
    name = "job_context",
    srcs = ["job_context.cc"],
    hdrs = ["job_context.h"],
    deps = [
        ":llvm_diagnostics",
        ":stages",
        ":target_registry",
        "//core:diagnostics",
        "//core:job",
        "//core:status_macros",
        "//protos:defaults",
        "//protos:worker",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "list_builtins",
    srcs = ["list_builtins.cc"],
    hdrs = ["list_builtins.h"],
    deps = [
        ":job_context",
        ":target_registry",
        "//core:lowering",
        "//core:status_macros",
        "//protos:worker",
    ],
)

cc_library(
    name = "llvm_diagnostics",
    srcs = ["llvm_diagnostics.cc"],
    hdrs = ["llvm_diagnostics.h"],
    deps = [
        "//core:diagnostics",
        "//core:text",
        "@llvm",
    ],
)

cc_library(
    name = "load",
    srcs = ["load.cc"],
    hdrs = ["load.h"],
    deps = [
        ":input_registry",
        ":job_context",
        ":target_registry",
        "//core:kernels",
        "//core:llvm_options",
        "//core:status_macros",
        "//core:text",
        "//core/passes:link",
        "//core/passes:retarget",
        "//core/passes:verify",
        "//core/passes/check:operations",
        "//core/passes/errata:common",
        "//core/passes/split:extract",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "pack",
    srcs = ["pack.cc"],
    hdrs = ["pack.h"],
    deps = [
        ":target_registry",
        "//core:packer",
        "//core:status_macros",
        "//core:text",
        "//protos:compiler",
    ],
)

cc_library(
    name = "parts",
    srcs = ["parts.cc"],
    hdrs = ["parts.h"],
    deps = [
        ":job_context",
        ":load",
        ":pipeline",
        ":positions",
        "//core:kernels",
        "//core:status_macros",
        "//core/passes/split:extract",
        "//core/passes/split:partition",
        "//core/passes/split:warnings",
        "//protos:worker",
        "@system//:absl",
    ],
)

cc_library(
    name = "pipeline",
    srcs = ["pipeline.cc"],
    hdrs = ["pipeline.h"],
    deps = [
        ":emit",
        ":job_context",
        "//core:device_library",
        "//core:errata",
        "//core:kernels",
        "//core:status_macros",
        "//core/passes:debug_info",
        "//core/passes:float_options",
        "//core/passes:large_copies",
        "//core/passes:link_libraries",
        "//core/passes:opencl",
        "//core/passes:optimize",
        "//core/passes:shared_memory",
        "//core/passes:symbols",
        "//core/passes/check:operations",
        "//core/passes/check:resources",
        "//core/passes/errata:common",
        "//core/passes/legalize:c_library",
        "//core/passes/legalize:math",
        "@llvm",
        "@system//:absl",
    ],
)

cc_library(
    name = "positions",
    srcs = ["positions.cc"],
    hdrs = ["positions.h"],
    deps = [
        ":input_registry",
        "//core:diagnostics",
        "//protos:compiler",
        "@llvm",
    ],
)

cc_library(
    name = "stages",
    srcs = ["stages.cc"],
    hdrs = ["stages.h"],
    deps = ["//protos:compiler"],
)

cc_library(
    name = "target_registry",
    srcs = ["target_registry.cc"],
    hdrs = ["target_registry.h"],
    deps = [
        ":input_registry",
        "//core:diagnostics",
        "//core:identity",
        "//core:input",
        "//core:packer",
        "//core:plugin",
        "//core:status_macros",
        "//core:target",
        "//core:text",
        "//protos:worker",
        "@llvm",
        "@system//:absl",
    ],
)

[kiln_plugin(
    name = name,
    testonly = True,
    srcs = ["testdata/foreign_plugin.cc"],
    local_defines = [
        "FOREIGN_INTERFACE=" + interface,
        "FOREIGN_LLVM=" + llvm,
    ],
    plugin_name = name,
    deps = [],
) for name, interface, llvm in [
    ("other_interface", "9999", "LLVM_VERSION_STRING"),
    ("other_llvm", "kiln::kPluginInterfaceVersion", "'\"19.1.7\"'"),
]]

cc_test(
    name = "target_registry_test",
    size = "small",
    srcs = ["target_registry_test.cc"],
    data = [
        ":other_interface",
        ":other_llvm",
        "//:install",
    ],
    deps = [
        ":target_registry",
        "//core:plugin_host",
        "@system//:gtest_main",
    ],
)

unit_tests(
    name = "tests",
    srcs = ["execution_test.cc"],
    deps = ["//tests/support:compiling"],
)
