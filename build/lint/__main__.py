"""Runs the linters, or the formatters."""

import argparse
import subprocess
import sys
from pathlib import Path

from lint.checks import all_checks
from lint.workspace import ROOT, source_files


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
    parser.add_argument("--format", action="store_true", help="format, as ./dev format does")
    parser.add_argument("paths", nargs="*", type=Path, metavar="FILE", help="files or folders")
    options = parser.parse_args()

    sources = source_files()
    files: set[str] = set()
    for path in options.paths or [ROOT]:
        found = [name for name in sources if (ROOT / name).is_relative_to(path.resolve())]
        if not found:
            parser.error(f"{path} is no source file or folder of this checkout")
        files.update(found)

    all_passed = True
    for check in all_checks():
        action = check.fix if options.format else check.verify
        selected = check.select(sorted(files))
        if not action or not selected:
            continue
        try:
            passed = action(selected)
        except (OSError, subprocess.CalledProcessError) as error:
            print(error)
            passed = False
        all_passed &= passed
        # build/count_results.py reads these lines.
        print(f"lint: {check.name} {'passed' if passed else 'FAILED'}", flush=True)
    return 0 if all_passed else 1


if __name__ == "__main__":
    sys.exit(main())
