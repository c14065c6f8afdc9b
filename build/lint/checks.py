"""The linters, and the files that each one reads."""

import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import PurePath

from lint import clang_tidy, python_messages
from lint.workspace import ROOT, cache_folder, tool

_RELEASED_PROTOS = "protos/released.binpb"

# Takes files relative to the root, prints its findings and returns whether there were none.
Action = Callable[[Sequence[str]], bool]


@dataclass(frozen=True)
class Check:
    name: str
    patterns: Sequence[str]
    verify: Action
    fix: Action | None = None
    excluded: Sequence[str] = ()

    def select(self, files: Sequence[str]) -> list[str]:
        return [f for f in files if _matches(f, self.patterns) and not _matches(f, self.excluded)]


def _matches(file: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch(name, p) for p in patterns for name in (file, PurePath(file).name))


def _command(*command: str, file_prefix: str = "") -> Action:
    def run(files: Sequence[str]) -> bool:
        arguments = [file_prefix + file for file in files]
        return subprocess.run([*command, *arguments], cwd=ROOT, check=False).returncode == 0

    return run


def all_checks() -> list[Check]:
    """Quickest first."""
    clang_format = tool("KILN_LLVM_ROOT", "clang-format")
    buildifier = tool("KILN_TOOLS_ROOT", "buildifier")
    buf = tool("KILN_TOOLS_ROOT", "buf")
    ruff = tool("KILN_TOOLS_ROOT", "ruff")
    mypy = tool("KILN_SYSTEM_ROOT", "mypy")
    cpp = ["*.cc", "*.h"]
    return [
        Check(
            "clang-format",
            cpp,
            _command(clang_format, "--dry-run", "--Werror"),
            fix=_command(clang_format, "-i"),
        ),
        Check(
            "buildifier",
            ["BUILD", "WORKSPACE", "MODULE.bazel", "*.BUILD", "*.bzl"],
            _command(buildifier, "-mode=check", "-lint=warn"),
            fix=_command(buildifier, "-mode=fix"),
        ),
        Check(
            "buf lint", ["protos/*.proto"], _command(buf, "lint", "protos", file_prefix="--path=")
        ),
        Check(
            "buf format",
            ["protos/*.proto"],
            _command(buf, "format", "protos", "--diff", "--exit-code", file_prefix="--path="),
            fix=_command(buf, "format", "protos", "--write", file_prefix="--path="),
        ),
        Check(
            "buf breaking",
            ["protos/*.proto", _RELEASED_PROTOS],
            lambda _: _command(buf, "breaking", "protos", "--against", _RELEASED_PROTOS)([]),
        ),
        Check(
            "Python messages",
            ["protos/*.proto", python_messages.FILES],
            python_messages.verify,
            fix=python_messages.fix,
        ),
        Check(
            "ruff check",
            ["*.py"],
            _command(ruff, "check", "--quiet"),
            fix=_command(ruff, "check", "--quiet", "--select=I", "--fix"),
            excluded=[python_messages.FILES],
        ),
        Check(
            "ruff format",
            ["*.py"],
            _command(ruff, "format", "--quiet", "--diff"),
            fix=_command(ruff, "format", "--quiet"),
            excluded=[python_messages.FILES],
        ),
        Check(
            "shellcheck",
            ["*.sh", "dev", ".ci/run", "kiln-install-nvfatbin", "*/completions/kiln"],
            _command(tool("KILN_SYSTEM_ROOT", "shellcheck"), "--external-sources"),
        ),
        Check(
            "mypy",
            ["*.py"],
            _command(mypy, "--no-error-summary", f"--cache-dir={cache_folder('mypy')}"),
            excluded=["*_test.py", "tests/*", python_messages.FILES],
        ),
        Check("clang-tidy", cpp, clang_tidy.verify, excluded=["examples/*.h"]),
    ]
