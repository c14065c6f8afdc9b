"""Compiles cases into a folder that holds all that it takes to run them. Needs no GPU."""

import dataclasses
import json
import re
from collections.abc import Sequence
from pathlib import Path

from tests.gpu.case import Case
from tests.support import tools
from tests.support.install import REPOSITORY, Install


def prepare(cases: Sequence[Case], folder: Path, arch: str, install: Install) -> None:
    """Writes a cubin for each case, and manifest.json with the cases and Kiln's descriptions."""
    folder.mkdir(parents=True, exist_ok=True)
    entries = []
    for index, case in enumerate(cases):
        binary = f"{index:03}_{re.sub(r'[^A-Za-z0-9]+', '_', case.name)}.cubin"
        command = ["compile", REPOSITORY / case.module, "--arch", arch, *case.options]
        command += [word for path in case.link for word in ["--link", REPOSITORY / path]]
        if "--assembler" in case.options:
            command += ["--ptxas", f"old={tools.old_ptxas()}"]
        finished = install.kiln(*command, "--json", "-o", folder / binary).check()
        [result] = json.loads(finished.stdout)["results"]
        [kernel] = [each for each in result["kernels"] if each["name"] == case.kernel]
        entries.append({"case": dataclasses.asdict(case), "binary": binary, "kernel": kernel})
    (folder / "manifest.json").write_text(json.dumps({"entries": entries}))
