"""The checkout: its files, its tools and its Bazel."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def tool(location: str, name: str) -> str:
    """The program `name` under a location of third_party/locations.sh."""
    return str(Path(os.environ[location], "bin", name))


def cache_folder(name: str) -> Path:
    folder = Path(os.environ["KILN_DEV_HOME"], "lint-cache", name)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def source_files() -> list[str]:
    """Every file that is committed or could be, relative to the root."""
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT, text=True
    )
    return sorted({name for name in listing.split("\0") if (ROOT / name).is_file()})


def bazel(command: str, *arguments: str) -> str:
    """Runs Bazel and returns its standard output. Only its errors are shown."""
    quiet = ["--ui_event_filters=-info", "--noshow_progress"]
    return subprocess.check_output([ROOT / "dev", "bazel", command, *quiet, *arguments], text=True)
