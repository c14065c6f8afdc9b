load("//build:install.bzl", "install_tree")
load("//core/mlir:library.bzl", "mlir_library")

mlir_library(
    name = "mlir.so",
    vendors = [
        "//targets/amdgpu/mlir",
        "//targets/nvptx/mlir",
    ],
)

# The relocatable install. The programs find the worker, and the worker its
# plugins, from their own paths.
install_tree(
    name = "install",
    contents = {
        ":mlir.so": "lib/kiln",
        "//services/cli:kiln": "bin",
        "//services/frontend:headers": "share/kiln/include",
        "//services/frontend:include/hip/hip_runtime.h": "share/kiln/include/hip",
        "//services/ptxas:kiln-ptxas": "bin",
        "//services/server:kilnd": "bin",
        "@system//:nvptx64--nvidiacl.bc": "share/kiln",
        "//services/worker:kiln-worker": "lib/kiln",
        "//targets/amdgpu:data": "lib/kiln/plugins/amdgpu",
        "//targets/amdgpu:plugin": "lib/kiln/plugins",
        "//targets/nvptx:data": "lib/kiln/plugins/nvptx",
        "//targets/nvptx:plugin": "lib/kiln/plugins",
    },
    root = "dist",
    visibility = ["//visibility:public"],
)
