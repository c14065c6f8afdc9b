"""Finds the modules to measure or compare: files named NAME.ARCH.ll or NAME.ARCH.bc."""

import argparse
import dataclasses
import re
from pathlib import Path

from tests.support.install import REPOSITORY

SHIPPED = REPOSITORY / "tests/bench/inputs"

_FILE_NAME = re.compile(r".+\.(sm_\w+|gfx[\w:+-]+)\.(ll|bc)")


@dataclasses.dataclass(frozen=True)
class Module:
    name: str
    path: Path
    architecture: str

    @property
    def is_nvidia(self) -> bool:
        return self.architecture.startswith("sm_")


def find(folder: Path) -> list[Module]:
    """The modules in `folder` and below it."""
    return [
        Module(str(path.relative_to(folder).with_suffix("")), path.absolute(), match[1])
        for path in sorted(folder.rglob("*"))
        if (match := _FILE_NAME.fullmatch(path.name))
    ]


def add_argument(parser: argparse.ArgumentParser) -> None:
    """Adds an optional FOLDER, parsed into `modules`."""

    def modules(folder: str) -> list[Module]:
        if found := find(Path(folder)):
            return found
        raise argparse.ArgumentTypeError(f"no NAME.ARCH.ll or NAME.ARCH.bc under {folder}")

    parser.add_argument(
        "modules",
        nargs="?",
        type=modules,
        default=str(SHIPPED),
        metavar="FOLDER",
        help="holds NAME.ARCH.ll or NAME.ARCH.bc files (default: tests/bench/inputs)",
    )
