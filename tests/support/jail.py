"""A root folder that holds only some Debian packages, as another machine might."""

import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from tests.support import process


def dependencies(field: str) -> list[str]:
    """The packages of a Depends field; of alternatives, the first."""
    return re.findall(r"(?:^|,)\s*([\w.+-]+)", field)


class Jail:
    def __init__(self, root: Path, packages: Iterable[str]) -> None:
        """Takes the shared libraries of `packages`, and of all that those depend on."""
        self.root = root
        for name in ["lib", "lib64", "bin"]:
            (root / "usr" / name).mkdir(parents=True)
            (root / name).symlink_to(f"usr/{name}")
        (root / "tmp").mkdir()
        waiting, taken = set(packages), set()
        while waiting:
            package = waiting.pop()
            taken.add(package)
            query = ["dpkg-query", "--show", "--showformat=${Depends}", package]
            waiting |= set(dependencies(process.run(query).check().stdout)) - taken
            for path in process.run(["dpkg-query", "--listfiles", package]).stdout.splitlines():
                if re.fullmatch(r"(/usr)?/lib(64|/x86_64-linux-gnu)/[^/]*\.so[.\d]*", path):
                    self.copy(path, path)

    def copy(self, source: str | Path, path: str) -> None:
        destination = self.root / path.lstrip("/")
        destination.parent.mkdir(parents=True, exist_ok=True)
        # A hard link would stamp the source as changed, while other tests compile with it.
        shutil.copy(source, destination)

    def command(self, *words: process.Argument, cwd: str = "/tmp") -> list[str]:
        mounts = ["--bind", str(self.root), "/", "--proc", "/proc", "--dev", "/dev"]
        return ["/usr/bin/bwrap", *mounts, "--die-with-parent", "--chdir", cwd, *map(str, words)]

    def run(
        self, *words: process.Argument, env: Mapping[str, str] | None = None, cwd: str = "/tmp"
    ) -> process.Finished:
        return process.run(self.command(*words, cwd=cwd), env={"PATH": "/usr/bin", **(env or {})})
