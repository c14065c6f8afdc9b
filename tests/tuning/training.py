"""What the worker and clang are tuned on: the tests' modules, and none that the benchmark times."""

import dataclasses
import hashlib
from collections.abc import Iterator
from pathlib import Path

from tests.examples import cases as examples
from tests.gpu import cases as llvm_cases
from tests.gpu.case import Case
from tests.gpu.chip import Chip
from tests.gpu.compiler import Compiler
from tests.ir import matrix_cases, programs
from tests.support import tools
from tests.support.install import REPOSITORY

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


def source_commands(folder: Path) -> Iterator[list[str | Path]]:
    """Arguments of `kiln`, to be run in turn. Each writes its binary to standard output."""
    folder.mkdir(parents=True)
    shared: list[str | Path] = ["compile", "--cache-dir", folder / "cache", "-o", "-"]
    for ending in ["cu", "hip", "cl"]:
        example = min((REPOSITORY / "examples").glob(f"*.{ending}"))
        yield [*shared, example, "--arch", "gfx942", "--no-sdk"]
    # The second precompiles its headers, and the third has them.
    text = (REPOSITORY / "tests/tuning/libraries.cu").read_text()
    for threads in ["64", "128", "256"]:
        (folder / "k.cu").write_text(text.replace("128", threads))
        yield [*shared, folder / "k.cu", "--arch", "sm_90", "--cuda-path", tools.cuda_headers()]
