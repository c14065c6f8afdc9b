load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_test")
load("//services/base:link.bzl", "QUICK_START_LINKOPTS")

package(default_visibility = [
    "//services/launch:__pkg__",
    "//services/ptxas:__pkg__",
])

cc_library(
    name = "compile_command",
    srcs = ["compile_command.cc"],
    hdrs = ["compile_command.h"],
    deps = [
        ":compile_flags",
        ":console",
        ":containers",
        ":endpoint",
        ":files",
        ":format",
        ":outputs",
        ":source",
        "//core:diagnostic_codes",
        "//core:status_macros",
        "//services/base:constants",
        "//services/base:mutex",
        "//services/base:parallel",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_library(
    name = "console",
    srcs = ["console.cc"],
    hdrs = ["console.h"],
    deps = [
        ":format",
        "//services/base:constants",
        "//services/base:environment",
        "//services/base:io",
        "@system//:absl",
    ],
)

cc_library(
    name = "endpoint",
    srcs = ["endpoint.cc"],
    hdrs = ["endpoint.h"],
    deps = [
        ":endpoint_options",
        ":kept_results",
        "//core:status_macros",
        "//protos:compiler",
        "//services/async:wait",
        "//services/base:call_context",
        "//services/base:io",
        "//services/base:retry_hint",
        "//services/base:text",
        "//services/base:wire",
        "//services/client",
        "//services/coordinator",
        "//services/pool",
        "@system//:absl",
        "@system//:grpc",
    ],
)

cc_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.h"],
    deps = [
        "//services/base:constants",
        "//services/base:io",
        "//services/base:text",
        "//services/base:unique_fd",
        "@system//:absl",
    ],
)

cc_library(
    name = "command_line",
    srcs = ["command_line.cc"],
    hdrs = ["command_line.h"],
    deps = [
        ":compile_command",
        ":doctor",
        ":endpoint_flags",
        ":flag_kinds",
        ":inspect_command",
        ":list_commands",
        ":replay_command",
        ":status_commands",
        "//core:status_macros",
        "//services/pool:version",
        "@system//:absl",
    ],
)

cc_library(
    name = "format",
    srcs = ["format.cc"],
    hdrs = ["format.h"],
    deps = [
        ":excerpt",
        "//protos:compiler",
        "//services/base:enum_names",
        "//services/base:text",
        "@system//:absl",
        "@system//:protobuf",
    ],
)

cc_library(
    name = "outputs",
    srcs = ["outputs.cc"],
    hdrs = ["outputs.h"],
    deps = [
        ":c_header",
        ":compile_flags",
        ":files",
        "//core:status_macros",
        "//protos:compiler",
        "//services/base:digest",
        "//services/base:mutex",
        "//services/base:unique_fd",
        "//services/frontend:make_rule",
        "@system//:absl",
    ],
)

cc_binary(
    name = "kiln",
    srcs = ["main.cc"],
    linkopts = QUICK_START_LINKOPTS,
    visibility = ["//:__pkg__"],
    deps = [
        ":command_line",
        ":completion",
        ":console",
        ":endpoint",
        ":process",
        "//services/base:constants",
    ],
)

cc_library(
    name = "status_format",
    srcs = ["status_format.cc"],
    hdrs = ["status_format.h"],
    deps = [
        "//protos:compiler",
        "//services/base:text",
        "//services/launch:records",
        "@system//:absl",
    ],
)

cc_library(
    name = "source",
    srcs = ["source.cc"],
    hdrs = ["source.h"],
    deps = [
        ":compile_flags",
        ":endpoint",
        ":outputs",
        "//core:status_macros",
        "//protos:defaults",
        "//services/base:chip",
        "//services/base:parallel",
        "//services/cache:cache_options",
        "//services/frontend",
        "//services/frontend:job",
        "//services/frontend:language",
        "//services/frontend:make_rule",
        "@system//:absl",
    ],
)

cc_library(
    name = "c_header",
    srcs = ["c_header.cc"],
    hdrs = ["c_header.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "containers",
    srcs = ["containers.cc"],
    hdrs = ["containers.h"],
    deps = [
        ":compile_flags",
        ":endpoint",
        "//core:status_macros",
        "//protos:compiler",
        "//services/base:chip",
        "@system//:absl",
    ],
)

cc_library(
    name = "inspect_command",
    srcs = ["inspect_command.cc"],
    hdrs = ["inspect_command.h"],
    deps = [
        ":compile_command",
        ":console",
        ":endpoint",
        ":endpoint_flags",
        ":files",
        ":flag_kinds",
        ":format",
        ":inspect_format",
        "//core:diagnostic_codes",
        "//protos:compiler",
        "//services/base:constants",
        "//services/base:environment",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_library(
    name = "inspect_format",
    srcs = ["inspect_format.cc"],
    hdrs = ["inspect_format.h"],
    deps = [
        "//protos:compiler",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_library(
    name = "process",
    srcs = ["process.cc"],
    hdrs = ["process.h"],
    deps = ["@system//:absl"],
)

cc_library(
    name = "completion",
    srcs = ["completion.cc"],
    hdrs = ["completion.h"],
    deps = [
        ":command_line",
        "//services/async:wait",
        "//services/cache:cache_options",
        "//services/pool",
        "@system//:absl",
    ],
)

exports_files(glob(["completions/*"]))

cc_library(
    name = "doctor",
    srcs = ["doctor.cc"],
    hdrs = ["doctor.h"],
    deps = [
        ":console",
        ":endpoint",
        ":endpoint_flags",
        "//services/base:constants",
        "//services/base:environment",
        "//services/base:text",
        "//services/frontend",
        "//services/frontend:installed",
        "//services/frontend:options",
        "//services/launch:diagnosis",
        "@system//:absl",
        "@system//:cli11",
    ],
)

cc_library(
    name = "flag_kinds",
    hdrs = ["flag_kinds.h"],
    deps = [
        "@system//:absl",
        "@system//:cli11",
    ],
)

cc_library(
    name = "option_flags",
    srcs = ["option_flags.cc"],
    hdrs = ["option_flags.h"],
    deps = [
        ":flag_kinds",
        "//protos:options",
        "//services/base:text",
    ],
)

cc_library(
    name = "compile_flags",
    srcs = ["compile_flags.cc"],
    hdrs = ["compile_flags.h"],
    deps = [
        ":c_header",
        ":endpoint_flags",
        ":flag_kinds",
        ":option_flags",
        "//protos:compiler",
        "//services/base:environment",
        "//services/base:text",
        "//services/frontend:language",
        "//services/frontend:options",
        "//services/pool:pool_flags",
        "@system//:absl",
    ],
)

cc_library(
    name = "endpoint_flags",
    srcs = ["endpoint_flags.cc"],
    hdrs = ["endpoint_flags.h"],
    deps = [
        ":endpoint_options",
        ":flag_kinds",
        "//services/cache:cache_flags",
        "//services/pool:pool_flags",
        "@system//:absl",
    ],
)

cc_library(
    name = "endpoint_options",
    srcs = ["endpoint_options.cc"],
    hdrs = ["endpoint_options.h"],
    deps = [
        "//core:status_macros",
        "//services/base:environment",
        "//services/cache:cache_options",
        "//services/client:options",
        "//services/pool:pool_options",
        "@system//:absl",
    ],
)

cc_library(
    name = "list_commands",
    srcs = ["list_commands.cc"],
    hdrs = ["list_commands.h"],
    deps = [
        ":console",
        ":endpoint",
        ":endpoint_flags",
        ":flag_kinds",
        ":format",
        ":option_flags",
        "//protos:compiler",
        "//services/base:constants",
        "//services/base:text",
    ],
)

cc_library(
    name = "replay_command",
    srcs = ["replay_command.cc"],
    hdrs = ["replay_command.h"],
    deps = [
        ":compile_command",
        ":compile_flags",
        ":console",
        ":endpoint",
        ":endpoint_flags",
        ":files",
        ":flag_kinds",
        ":format",
        "//services/base:constants",
        "//services/pool:pool_flags",
        "@system//:absl",
    ],
)

cc_library(
    name = "status_commands",
    srcs = ["status_commands.cc"],
    hdrs = ["status_commands.h"],
    deps = [
        ":console",
        ":endpoint",
        ":endpoint_flags",
        ":flag_kinds",
        ":format",
        ":status_format",
        "//core:status_macros",
        "//services/base:constants",
        "//services/base:parallel",
        "//services/launch:records",
        "@system//:absl",
    ],
)

cc_test(
    name = "command_line_test",
    size = "small",
    srcs = ["command_line_test.cc"],
    deps = [
        ":command_line",
        "@system//:absl",
        "@system//:gtest_main",
    ],
)

cc_library(
    name = "kept_results",
    srcs = ["kept_results.cc"],
    hdrs = ["kept_results.h"],
    deps = [
        "//protos:compiler",
        "//services/base:modules",
        "//services/cache:cache_options",
        "//services/cache:key",
        "//services/cache:store",
        "@system//:absl",
    ],
)

cc_library(
    name = "excerpt",
    srcs = ["excerpt.cc"],
    hdrs = ["excerpt.h"],
    deps = [
        "//protos:diagnostic",
        "//services/base:text",
        "@system//:absl",
    ],
)

cc_test(
    name = "excerpt_test",
    size = "small",
    srcs = ["excerpt_test.cc"],
    deps = [
        ":excerpt",
        "@system//:gtest_main",
    ],
)
