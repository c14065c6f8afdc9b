"""How the commands are linked."""

# Loading and relocating libraries is most of a short command's start-up.
QUICK_START_LINKOPTS = [
    "-no-pie",
    "-l:libstdc++.a",
    "-static-libgcc",
    "-Wl,--as-needed",
]
