"""Compiles cases into a folder that holds all that it takes to run them. Needs no GPU."""

import dataclasses
import gzip
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from tests.errata import samples
from tests.gpu import suite
from tests.gpu.case import Case
from tests.gpu.chip import Chip
from tests.gpu.compiler import Compiler
from tests.gpu.runner import MANIFEST
from tests.interpreter import runner as interpreter
from tests.support.install import Install


def errata_cases(chip: Chip, folder: Path) -> list[Case]:
    """The launches of tests/errata, whose own tests run them on the interpreters."""
    found = []
    for area in samples.areas():
        for number, sample in enumerate(samples.load(area)):
            # The driver loads no object.
            if chip.arch in sample.architectures and "--relocatable" not in sample.flags:
                own = folder.absolute() / f"{area}{number}"
                own.mkdir(parents=True, exist_ok=True)
                found += sample.cases(sample.write(own))
    return [
        dataclasses.replace(each, options=[*map(os.path.expandvars, each.options)])
        for each in found
    ]


def all_cases(chip: Chip, folder: Path) -> list[Case]:
    """Writes the generated modules into `folder`."""
    listed = [case for name in suite.GROUPS for case in suite.group(name, chip, folder)]
    return listed + errata_cases(chip, folder)


def prepare(cases: Sequence[Case], folder: Path, chip: Chip, install: Install) -> None:
    """Writes the cubins, and a manifest: cases, descriptions and the interpreter's buffers."""
    folder.mkdir(parents=True, exist_ok=True)
    files: dict[bytes, str] = {}
    entries = []
    with Compiler(chip, install) as compiler:
        for case in cases:
            compiled = compiler.compile(case)
            if compiled.binary not in files:
                name = re.sub(r"[^A-Za-z0-9]+", "_", Path(case.module).stem)
                files[compiled.binary] = f"{len(files):03}_{name}.cubin"
                (folder / files[compiled.binary]).write_bytes(compiled.binary)
            kernel = compiled.kernels[case.kernel]
            buffers = interpreter.run(compiled.code, kernel, case).buffers
            entry = {"case": case, "binary": files[compiled.binary], "kernel": kernel}
            entry["parameters"] = interpreter.launch(kernel, case).parameters.hex()
            entries.append(entry | {"interpreted": [each.hex() for each in buffers]})
    manifest = json.dumps({"entries": entries}, default=vars)
    (folder / MANIFEST).write_bytes(gzip.compress(manifest.encode(), compresslevel=3))
