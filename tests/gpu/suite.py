"""All that runs on an NVIDIA GPU: modules in LLVM IR, the examples, and Kiln IR's cases."""

from pathlib import Path

from tests.examples import cases as examples
from tests.gpu import cases
from tests.gpu.case import Case
from tests.ir import nvidia_cases, programs


def for_architecture(arch: str, folder: Path) -> list[Case]:
    """Writes the generated modules into `folder`."""
    folder.mkdir(parents=True, exist_ok=True)
    kiln_ir = examples.cases()
    for program in [*programs.portable(wave_size=32), nvidia_cases.program()]:
        kiln_ir += program.write(folder)
    return [*cases.for_architecture(arch), *kiln_ir, *(cases.variant(c, "-O0") for c in kiln_ir)]
