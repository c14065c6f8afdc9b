load("//build:install.bzl", "install_tree")

exports_files([
    "LICENSE",
    "docs/errata.md",
    "docs/plugins.md",
])

filegroup(
    name = "manual",
    srcs = [
        "CHANGELOG.md",
        "README.md",
    ] + glob([
        "docs/*.md",
        "docs/*.svg",
    ]),
    visibility = ["//build:__pkg__"],
)

filegroup(
    name = "figures",
    srcs = [
        "docs/measurements.md",
        "docs/performance.md",
        "docs/performance.svg",
    ],
    visibility = ["//tests/bench:__pkg__"],
)

filegroup(
    name = "guides",
    srcs = glob(["docs/guide-*.md"]),
    visibility = ["//tests/guides:__pkg__"],
)

# A workspace of its own: see --deleted_packages in .bazelrc.
filegroup(
    name = "bazel_rules",
    srcs = glob(["services/bazel/*"]),
)

# The relocatable install. The programs find the worker, and the worker its
# plugins, from their own paths.
install_tree(
    name = "install",
    contents = {
        ":bazel_rules": "share/kiln/bazel",
        "//core:headers": "include/kiln/plugin/core",
        "//core/builtins:headers": "include/kiln/plugin/core/builtins",
        "//inputs/mlir:libkiln_mlir.so": "lib/kiln/inputs",
        "//inputs/mlir:vendor_headers": "include/kiln/plugin/inputs/mlir",
        "//inputs/source:headers": "share/kiln/include",
        "//inputs/source:hip_headers": "share/kiln/include/hip",
        "//inputs/source/clang:libkiln_source.so": "lib/kiln/inputs",
        "//targets/amdgpu:headers": "share/kiln/include",
        "//targets/amdgpu/mlir": "lib/kiln/plugins/amdgpu",
        "//targets/nvptx:headers": "share/kiln/include",
        "//targets/nvptx/mlir": "lib/kiln/plugins/nvptx",
        "//deploy:kiln-install-nvfatbin": "bin",
        "//protos:public": "include/kiln/v1",
        "//services/cli:completions/_kiln": "share/zsh/site-functions",
        "//services/cli:completions/kiln": "share/bash-completion/completions",
        "//services/cli:completions/kiln.fish": "share/fish/vendor_completions.d",
        "//services/client:archive": "lib/kiln",
        "//services/client:headers": "include/kiln",
        "//services/cmake": "lib/cmake/Kiln",
        "//services/cli:kiln": "bin",
        "//services/launch:kiln-launch": "bin",
        "//services/ptxas:kiln-ptxas": "bin",
        "//services/server:kilnd": "bin",
        "//services/worker:kiln-confine": "lib/kiln",
        "//services/worker:kiln-worker": "lib/kiln",
        "//targets/amdgpu:data": "lib/kiln/plugins/amdgpu",
        "//targets/amdgpu:plugin": "lib/kiln/plugins",
        "//targets/nvptx:data": "lib/kiln/plugins/nvptx",
        "//targets/nvptx:plugin": "lib/kiln/plugins",
    },
    root = "dist",
    visibility = ["//visibility:public"],
)
