"""The package for Debian, which depends on the shared libraries that it needs."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from package.tree import elf_files

_CONTROL = """\
Package: kiln
Version: {version}
Architecture: amd64
Maintainer: The Kiln project
Installed-Size: {kibibytes}
Depends: {depends}
Suggests: libabsl-dev, libgrpc++-dev, libprotobuf-dev, libssl-dev
Section: devel
Priority: optional
Description: compile service for NVIDIA and AMD GPUs
 Kiln makes cubins and hsacos of LLVM IR, MLIR, PTX, CUDA, HIP and OpenCL C, as
 a command and as a gRPC server, and caches them. It comes with rules for Bazel
 and CMake, and a C++ client.
"""

_SCRIPTS = {
    # Only fatbins need it, and `kiln doctor` says how to get it later.
    "postinst": '[ "$1" != configure ] || kiln-install-nvfatbin >/dev/null 2>&1 || true',
    "prerm": '[ "$1" != remove ] || rm -f /usr/lib/kiln/plugins/nvptx/libnvfatbin.so.13',
}


def build(root: Path, version: str, folder: Path) -> Path:
    """`root` holds usr/."""
    zsh = root / "usr/share/zsh"
    shutil.move(zsh / "site-functions", zsh / "vendor-completions")
    size = sum(path.stat().st_size for path in root.rglob("*"))
    # By this folder dpkg-shlibdeps knows the package's root.
    (root / "DEBIAN").mkdir()
    control = _CONTROL.format(version=version, kibibytes=size // 1024, depends=_depends(root))
    (root / "DEBIAN/control").write_text(control)
    for name, line in _SCRIPTS.items():
        (root / "DEBIAN" / name).write_text(f"#!/bin/sh\nset -e\n{line}\n")
        (root / "DEBIAN" / name).chmod(0o755)
    package = folder / f"kiln_{version}_amd64.deb"
    command = ["dpkg-deb", "--root-owner-group", "-Zzstd", "--build", str(root), str(package)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return package


def _depends(root: Path) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        # dpkg-shlibdeps insists on a source package around it.
        Path(scratch, "debian").mkdir()
        Path(scratch, "debian/control").touch()
        command = ["dpkg-shlibdeps", "-O", "--warnings=0", f"-S{root}", *map(str, elf_files(root))]
        listing = subprocess.check_output(command, cwd=scratch, text=True)
    return listing.strip().removeprefix("shlibs:Depends=")
