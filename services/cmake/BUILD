filegroup(
    name = "cmake",
    srcs = glob(["*.cmake"]),
    visibility = ["//:__pkg__"],
)
