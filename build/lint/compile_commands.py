"""How Bazel compiles each C++ file, and which of the project's files that reads."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from lint.workspace import ROOT, bazel

_INCLUDE = re.compile(rb'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)
_SEARCH_FLAGS = ("-iquote", "-isystem")


@dataclass(frozen=True)
class CompileCommand:
    source: str
    # As Bazel has them, and so the same in every checkout.
    bazel_flags: list[str]
    output_base: Path

    @cached_property
    def flags(self) -> list[str]:
        """For a compiler run in the root of the checkout."""
        # The links in Bazel's execution root change with each build, so go around them.
        base = self.output_base
        flags = self.bazel_flags
        for prefix, parent in [("external/", base), ("bazel-out/", base / "execroot/kiln")]:
            flags = [re.sub(f"^(-I|){prefix}", rf"\g<1>{parent}/{prefix}", f) for f in flags]
        return flags

    @cached_property
    def inputs(self) -> list[Path]:
        """The source and all that it includes, but for installed packages' headers."""
        pairs = zip(self.flags, self.flags[1:], strict=False)
        folders = [ROOT / value for flag, value in pairs if flag in _SEARCH_FLAGS]
        folders = [f for f in folders if not f.is_relative_to(self.output_base / "external")]
        found = [ROOT / self.source]
        for file in found:
            for name in _INCLUDE.findall(file.read_bytes()):
                candidates = (folder / name.decode() for folder in [file.parent, *folders])
                header = next(filter(Path.is_file, candidates), None)
                if header and header not in found:
                    found.append(header)
        return found


def _split(arguments: list[str]) -> tuple[str, list[str]]:
    """The source of a command line, and its flags without those that write files."""
    source, flags = "", []
    rest = iter(arguments[1:])
    for argument in rest:
        if argument == "-c":
            source = next(rest)
        elif argument in ("-o", "-MF"):
            next(rest)
        elif argument != "-MD":
            flags.append(argument)
    return source, flags


def _package(file: str) -> str:
    folder = next(folder for folder in Path(file).parents if (ROOT / folder / "BUILD").exists())
    return "//" + "/".join(folder.parts)


def load(files: Sequence[str]) -> list[CompileCommand]:
    """One command for each source in the packages of `files`. Generates the headers they need."""
    targets = sorted({f"{_package(file)}:all" for file in files})
    bazel(
        "build", "--output_groups=compilation_prerequisites_INTERNAL_", "--show_result=0", *targets
    )
    query = f'mnemonic("CppCompile", {" + ".join(targets)})'
    graph = bazel("aquery", "--output=jsonproto", "--noinclude_artifacts", query)
    output_base = Path(bazel("info", "output_base").strip())
    commands = [_split(action["arguments"]) for action in json.loads(graph).get("actions", [])]
    # A source that is also compiled with a sanitizer keeps its ordinary flags.
    flags = dict(sorted(commands, key=lambda command: "-fsanitize" not in "".join(command[1])))
    return [
        CompileCommand(source, flags[source], output_base)
        for source in sorted(flags)
        if not source.startswith(("bazel-out/", "external/"))
    ]
