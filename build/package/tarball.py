"""The package for any folder, which brings the shared libraries that a system may lack."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from package.tree import add_notices, elf_files

_OF_THE_SYSTEM = {"libc", "libdl", "libgcc_s", "libm", "libseccomp", "libstdc++", "libz"}


def build(prefix: Path, folder: Path) -> Path:
    listing = subprocess.check_output(["ldd", *map(str, elf_files(prefix))], text=True)
    libraries = {
        name: os.path.realpath(path)
        for name, path in re.findall(r"(\S+) => (/\S+)", listing)
        if name.partition(".so")[0] not in _OF_THE_SYSTEM
    }
    # The programs' RPATH leads here.
    runtime = prefix / "lib/kiln/runtime"
    runtime.mkdir()
    for name, path in libraries.items():
        shutil.copyfile(path, runtime / name)
    owners = subprocess.check_output(["dpkg-query", "--search", *libraries.values()], text=True)
    add_notices(prefix, {line.partition(":")[0] for line in owners.splitlines()})

    package = folder / f"{prefix.name}-linux-x86_64.tar.gz"
    command = ["tar", "--sort=name", "--owner=0", "--group=0", "--numeric-owner", "-czf"]
    subprocess.run([*command, str(package), prefix.name], cwd=prefix.parent, check=True)
    return package
