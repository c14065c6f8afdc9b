exports_files([
    "kiln-install-nvfatbin",
    "kilnd.service",
    "nginx.conf",
])
