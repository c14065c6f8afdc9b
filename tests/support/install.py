"""An installed Kiln, and its `kiln` command. Needs only Python's standard library."""

import dataclasses
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from tests.support import process

# The checkout, or its image in Bazel's runfiles. Not resolved: that would leave the runfiles.
REPOSITORY = Path(os.path.abspath(__file__)).parents[2]


def environment(extra: Mapping[str, str] | None = None) -> dict[str, str]:
    """What Kiln's programs run with: no KILN_* variable and no tools, as on a user's machine."""
    return {"PATH": "/nonexistent", **(extra or {})}


@dataclasses.dataclass(frozen=True)
class Install:
    """A dist/ folder: $KILN_INSTALL, or //:install under Bazel, or that of `./dev build`."""

    root: Path = Path(os.environ.get("KILN_INSTALL") or REPOSITORY / "dist")

    def program(self, name: str) -> Path:
        path = self.root.absolute() / "bin" / name
        if not path.is_file():
            raise FileNotFoundError(f"{path} is missing: run `./dev build`")
        return path

    def copy(self, destination: Path) -> "Install":
        """One that a test may damage."""
        shutil.copytree(self.root, destination, copy_function=shutil.copy)
        for folder, _, _ in os.walk(destination):
            os.chmod(folder, 0o755)
        return Install(destination)

    def kiln(
        self,
        *arguments: process.Argument,
        stdin: bytes = b"",
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
    ) -> process.Finished:
        """Runs `kiln ARGUMENTS...`, with `env` added to `environment()`."""
        command = [self.program("kiln"), *arguments]
        return process.run(command, stdin=stdin, cwd=cwd, env=environment(env))
