# libkiln_source.so, which holds clang. It reaches core and LLVM as a plugin does.

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tests/support:unit.bzl", "unit_tests")

cc_library(
    name = "library",
    srcs = [
        "lambda_numbers.cc",
        "no_polly.cc",
        "shared_variables.cc",
        "translate.cc",
    ],
    additional_linker_inputs = ["exports.map"],
    linkopts = [
        "-Wl,--build-id=sha1",
        "-Wl,--version-script=$(location exports.map)",
        # See assumptions.cc, lambda_numbers.cc and shared_variables.cc.
        "-Wl,--wrap=_ZN5clang4Sema23ArgumentDependentLookupENS_15DeclarationNameENS_14SourceLocationEN4llvm8ArrayRefIPNS_4ExprEEERNS_9ADLResultE",
        "-Wl,--wrap=_ZN5clang4Sema23RequireCompleteTypeImplENS_14SourceLocationENS_8QualTypeENS0_16CompleteTypeKindEPNS0_13TypeDiagnoserE",
        "-Wl,--wrap=_ZN5clang4Sema19RequireCompleteTypeENS_14SourceLocationENS_8QualTypeENS0_16CompleteTypeKindERNS0_13TypeDiagnoserE",
        "-Wl,--wrap=_ZN5clang10ASTContext24getManglingNumberContextEPKNS_11DeclContextE",
        "-Wl,--wrap=_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE",
    ],
    linkstatic = True,
    deps = [
        ":arguments",
        ":cuda_arch_check",
        ":generate",
        ":names",
        ":preprocess",
        ":reporter",
        "//inputs/source:library_api",
        "@clang",
        "@llvm//:clang_headers",
    ],
    alwayslink = True,
)

cc_binary(
    name = "libkiln_source.so",
    linkopts = [
        "-Wl,--strip-all",
        # A command loads it for each file that it compiles.
        "-Wl,-z,pack-relative-relocs",
    ],
    linkshared = True,
    visibility = ["//:__pkg__"],
    deps = [":library"],
)

# BOLT needs symbols and relocations, and what it makes of packed ones crashes.
cc_binary(
    name = "libkiln_source_for_tuning.so",
    linkopts = ["-Wl,--emit-relocs"],
    linkshared = True,
    tags = ["manual"],
    visibility = ["//tests/tuning:__pkg__"],
    deps = [":library"],
)

genrule(
    name = "built_in_files",
    srcs = [
        "//inputs/source:headers",
        "//inputs/source:hip_headers",
        "//targets/amdgpu:headers",
        "//targets/nvptx:headers",
        "@clang//:resources",
        "@system//:nvptx64--nvidiacl.bc",
    ],
    outs = ["built_in.dat"],
    cmd = """
for file in $(SRCS); do
  case $$file in
    */resources/*) name=clang/$${file#*/resources/} ;;
    */include/*) name=include/$${file#*/include/} ;;
    *) name=$${file##*/} ;;
  esac
  printf '%s\\0%s\\0' "$$name" "$$(wc -c <"$$file")"
  cat "$$file"
  printf '\\0'
done >$@""",
)

cc_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    deps = [
        ":cuda_arch",
        "//inputs/source:library_api",
    ],
)

cc_library(
    name = "assumptions",
    srcs = ["assumptions.cc"],
    hdrs = ["assumptions.h"],
    deps = [
        ":arguments",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "built_in",
    srcs = ["built_in.cc"],
    hdrs = ["built_in.h"],
    copts = [
        "-Wno-c23-extensions",
        "--embed-dir=$(GENDIR)/inputs/source/clang",
    ],
    textual_hdrs = ["built_in.dat"],
    deps = [
        ":arguments",
        "//inputs/source:library_api",
    ],
)

cc_library(
    name = "cuda_arch",
    srcs = ["cuda_arch.cc"],
    hdrs = ["cuda_arch.h"],
    deps = ["//inputs/source:library_api"],
)

cc_library(
    name = "files",
    srcs = ["files.cc"],
    hdrs = ["files.h"],
    deps = [
        ":arguments",
        ":built_in",
        "//inputs/source:library_api",
    ],
)

cc_library(
    name = "gate",
    srcs = ["gate.cc"],
    hdrs = ["gate.h"],
    deps = [
        ":prefix",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "generate",
    srcs = ["generate.cc"],
    hdrs = ["generate.h"],
    deps = [
        ":arguments",
        ":finish",
        ":gate",
        ":header_cache",
        ":meetings",
        ":names",
        ":setup",
        ":unsaved",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "header_cache",
    srcs = ["header_cache.cc"],
    hdrs = ["header_cache.h"],
    deps = [
        ":arguments",
        ":precompile",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "leading_includes",
    srcs = ["leading_includes.cc"],
    hdrs = ["leading_includes.h"],
    deps = ["@llvm//:headers"],
)

cc_library(
    name = "meetings",
    srcs = ["meetings.cc"],
    hdrs = ["meetings.h"],
    deps = ["@llvm//:headers"],
)

cc_library(
    name = "names",
    srcs = ["names.cc"],
    hdrs = ["names.h"],
    deps = [
        "//inputs/source:library_api",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "precompile",
    srcs = ["precompile.cc"],
    hdrs = ["precompile.h"],
    deps = [
        ":arguments",
        ":pragmas",
        ":prefix",
        ":unsaved",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "prefix",
    srcs = ["prefix.cc"],
    hdrs = ["prefix.h"],
    deps = [
        ":arguments",
        ":assumptions",
        ":leading_includes",
        ":run",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "reporter",
    srcs = ["reporter.cc"],
    hdrs = ["reporter.h"],
    deps = [
        "//inputs/source:library_api",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "run",
    srcs = ["run.cc"],
    hdrs = ["run.h"],
    deps = [
        ":arguments",
        ":files",
        ":reporter",
        ":setup",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "setup",
    srcs = ["setup.cc"],
    hdrs = ["setup.h"],
    deps = [
        ":arguments",
        ":files",
        ":reporter",
        "//inputs/source:library_api",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "unsaved",
    srcs = ["unsaved.cc"],
    hdrs = ["unsaved.h"],
    # Much of that state is private.
    copts = ["-fno-access-control"],
    deps = ["@llvm//:clang_headers"],
)

unit_tests(
    name = "tests",
    srcs = [
        "arguments_test.cc",
        "cuda_arch_test.cc",
        "leading_includes_test.cc",
        "pragmas_test.cc",
    ],
    deps = [
        ":arguments",
        ":cuda_arch",
        ":leading_includes",
        ":pragmas",
        "//inputs/source:site",
    ],
)

cc_library(
    name = "pragmas",
    srcs = ["pragmas.cc"],
    hdrs = ["pragmas.h"],
    deps = ["@llvm//:headers"],
)

cc_library(
    name = "preprocess",
    srcs = ["preprocess.cc"],
    hdrs = ["preprocess.h"],
    deps = [
        ":arguments",
        ":run",
        ":setup",
        "@llvm//:clang_headers",
    ],
)

cc_library(
    name = "cuda_arch_check",
    srcs = ["cuda_arch_check.cc"],
    hdrs = ["cuda_arch_check.h"],
    deps = [
        ":arguments",
        ":cuda_arch",
        ":preprocess",
    ],
)

cc_library(
    name = "finish",
    srcs = ["finish.cc"],
    hdrs = ["finish.h"],
    deps = [
        "//core:source_mark",
        "@llvm//:headers",
    ],
)
