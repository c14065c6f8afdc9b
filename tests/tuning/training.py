"""What the worker is tuned on: the tests' own modules, and none that the benchmark times."""

import dataclasses
import hashlib
from pathlib import Path

from tests.examples import cases as examples
from tests.gpu import cases as llvm_cases
from tests.gpu.case import Case
from tests.gpu.chip import Chip
from tests.gpu.compiler import Compiler
from tests.ir import matrix_cases, programs

CHIPS = [
    Chip.named(each)
    for each in ["sm_80", "sm_90", "sm_120", "gfx90a", "gfx942", "gfx1100", "gfx1201"]
]
# The benchmark times the examples in Kiln IR and MLIR.
_TIMED = (".txtpb", ".mlir")
_WITH_EVERY_OPERATION = ["sm_90", "gfx942", "gfx1100"]


def _cases(chip: Chip, folder: Path) -> list[Case]:
    """One for each module."""
    folder.mkdir(parents=True, exist_ok=True)
    found = [each for each in examples.cases(chip, folder) if not each.module.endswith(_TIMED)]
    found += llvm_cases.cases(chip, folder)
    if chip.arch in _WITH_EVERY_OPERATION:
        found += programs.cases(chip, folder)
    else:
        found += matrix_cases.program(chip).write(folder)
    return list({each.module: each for each in found}.values())


def run(compiler: Compiler, chip: Chip, folder: Path) -> dict[str, str]:
    """Compiles them all. Returns a digest of each binary, by its case's name."""
    digests = {}
    for case in _cases(chip, folder):
        binary = compiler.output(case)[0]
        if case.name.startswith("example") and not case.module.endswith(".ptx"):
            # As a JIT sends it: optimized text, with line tables.
            text = folder / "optimized.ll"
            text.write_bytes(compiler.output(case, "--emit", "llvm-ir", "--line-info")[0])
            binary += compiler.output(dataclasses.replace(case, module=str(text)))[0]
        digests[case.name] = hashlib.sha256(binary).hexdigest()
    return digests
