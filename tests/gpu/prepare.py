"""Compiles cases into a folder that holds all that it takes to run them. Needs no GPU."""

import gzip
import json
import re
from collections.abc import Sequence
from pathlib import Path

from tests.gpu.case import Case
from tests.gpu.runner import MANIFEST, Description
from tests.support import process, tools
from tests.support.install import REPOSITORY, Install


def _compile(case: Case, arch: str, install: Install, binary: Path) -> list[Description]:
    command: list[process.Argument] = ["compile", REPOSITORY / case.module, "--arch", arch]
    command += [word for path in case.link for word in ["--link", REPOSITORY / path]]
    if "--assembler" in case.options:
        command += ["--ptxas", f"old={tools.old_ptxas()}"]
    finished = install.kiln(*command, *case.options, "--json", "-o", binary).check()
    [result] = json.loads(finished.stdout)["results"]
    return list(result["kernels"])


def prepare(cases: Sequence[Case], folder: Path, arch: str, install: Install) -> None:
    """Writes the cubins, and a manifest with the cases and Kiln's descriptions."""
    folder.mkdir(parents=True, exist_ok=True)
    compiled: dict[tuple[str, ...], tuple[str, list[Description]]] = {}
    entries = []
    for case in cases:
        inputs = (case.module, *case.link, *case.options)
        if inputs not in compiled:
            name = " ".join([Path(case.module).stem, *case.options])
            binary = f"{len(compiled):03}_{re.sub(r'[^A-Za-z0-9]+', '_', name)}.cubin"
            compiled[inputs] = binary, _compile(case, arch, install, folder / binary)
        binary, kernels = compiled[inputs]
        [kernel] = [each for each in kernels if each["name"] == case.kernel]
        entries.append({"case": case, "binary": binary, "kernel": kernel})
    manifest = json.dumps({"entries": entries}, default=vars)
    (folder / MANIFEST).write_bytes(gzip.compress(manifest.encode(), compresslevel=3))
