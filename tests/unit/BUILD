load("@rules_cc//cc:defs.bzl", "cc_test")

# The tests that run the worker's code in their own process. Their sources lie beside that code.
cc_test(
    name = "unit_test",
    size = "small",
    data = ["//:install"],
    visibility = ["//tests/sanitize:__pkg__"],
    deps = [
        "//core:tests",
        "//core/driver:tests",
        "//core/passes:tests",
        "//core/passes/check:tests",
        "//core/passes/legalize:tests",
        "//core/passes/split:tests",
        "//inputs:tests",
        "//inputs/kiln_ir/lower:tests",
        "//inputs/llvm:tests",
        "//inputs/source/clang:tests",
        "//services/worker:tests",
        "//targets/nvptx:tests",
    ],
)
