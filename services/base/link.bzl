"""How the programs are linked."""

# Loading and relocating libraries is most of a short command's start-up.
QUICK_START_LINKOPTS = [
    "-no-pie",
    "-l:libstdc++.a",
    "-static-libgcc",
    "-Wl,--as-needed",
]

def runtime_linkopts(to_lib_kiln):
    """Has a program look in lib/kiln/runtime, where the tarball keeps shared libraries."""
    return [
        "-Wl,-rpath,$$ORIGIN/%s/runtime" % to_lib_kiln,
        # So that it also holds for what those libraries need.
        "-Wl,--disable-new-dtags",
    ]
