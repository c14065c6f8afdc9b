exports_files(
    ["saxpy.ll"],
    visibility = ["//tests:__subpackages__"],
)
