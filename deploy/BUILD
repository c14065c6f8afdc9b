exports_files([
    "kilnd.service",
    "nginx.conf",
])
