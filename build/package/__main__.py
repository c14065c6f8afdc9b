"""Makes a .deb, a tarball and the Python client's wheel of an installation."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from package import deb, tarball
from package.tree import SOURCE, stage


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev package", description=__doc__)
    parser.add_argument("install", type=Path, help=argparse.SUPPRESS)
    parser.add_argument(
        "folder", type=Path, nargs="?", default=SOURCE / "packages", help="(default: packages)"
    )
    options = parser.parse_args()
    os.umask(0o022)
    folder = options.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    version = subprocess.check_output([options.install / "bin/kiln", "--version"], text=True)
    version = version.split()[1]

    with tempfile.TemporaryDirectory() as scratch:
        stage(options.install, Path(scratch, "deb/usr"))
        print(deb.build(Path(scratch, "deb"), version, folder), flush=True)
        stage(options.install, Path(scratch, f"kiln-{version}"))
        print(tarball.build(Path(scratch, f"kiln-{version}"), folder), flush=True)
    wheel = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(wheel, cwd=SOURCE / "services/python", check=True)
    # Hatchling leaves it readable only by its owner.
    (folder / f"kiln_client-{version}-py3-none-any.whl").chmod(0o644)


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"dev: cannot make the packages: {error}")
