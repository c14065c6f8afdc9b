"""Prints what each example costs from Kiln, and from clang for the same kernel in CUDA."""

import dataclasses
import tempfile
from pathlib import Path

from tests.bench import machine_code
from tests.examples import cases
from tests.support import binaries, process, tools
from tests.support.install import REPOSITORY, Install

WAVE_SIZES = {"sm_80": 32, "sm_90": 32, "sm_120": 32, "gfx90a": 64, "gfx942": 64}
WAVE_SIZES |= {"gfx1100": 32, "gfx1201": 32}

_PADDING = ("NOP", "s_nop 0", "s_code_end")


@dataclasses.dataclass(frozen=True)
class Cost:
    registers: int
    # 0 on NVIDIA, whose binaries do not record them.
    scalar_registers: int
    instructions: int


def cost(binary: bytes, kernel: str) -> Cost:
    read = machine_code.read_cubin if binaries.is_cubin(binary) else machine_code.read_hsaco
    # A function that was not inlined would escape the count.
    [(name, function)] = read(binary).items()
    if name != kernel:
        raise ValueError(f"the binary holds {name}, not {kernel}")
    instructions = list(function.instructions)
    while instructions[-1].startswith(_PADDING):
        instructions.pop()
    scalar_registers = function.resources.get("sgpr_count", 0)
    return Cost(binaries.registers(binary, kernel), scalar_registers, len(instructions))


def from_kiln(example: str, arch: str) -> bytes:
    module = REPOSITORY / cases.module(example)
    return Install().kiln("compile", module, "--arch", arch, "-o", "-").check().output


def from_clang(example: str, arch: str) -> bytes:
    command: list[process.Argument] = [tools.llvm("clang"), "-O3", "-ffp-contract=off", "-nogpuinc"]
    command += ["--offload-device-only", f"--offload-arch={arch}"]
    command.append(f"-DWAVE_SIZE={WAVE_SIZES[arch]}")
    source = REPOSITORY / f"tests/examples/peers/{example}.cu"
    with tempfile.TemporaryDirectory() as folder:
        binary, ptx = Path(folder, "binary"), Path(folder, "kernel.ptx")
        if arch.startswith("gfx"):
            command += ["--no-gpu-bundle-output", f"--rocm-device-lib-path={tools.rocm_bitcode()}"]
            process.run([*command, "-x", "hip", source, "-o", binary]).check()
        else:
            command += ["-nogpulib", "-Xclang", "-mlink-builtin-bitcode", "-Xclang"]
            command += [tools.libdevice(), "--cuda-feature=+ptx90"]
            process.run([*command, "-S", source, "-o", ptx]).check()
            process.run([tools.cuda("ptxas"), "-O3", f"-arch={arch}", ptx, "-o", binary]).check()
        return binary.read_bytes()


def compare(example: str, arch: str) -> tuple[Cost, Cost]:
    """Kiln's and clang's."""
    return cost(from_kiln(example, arch), example), cost(from_clang(example, arch), example)


def _cell(kiln: Cost, clang: Cost) -> str:
    registers = [
        f"{each.registers}+{each.scalar_registers}" if each.scalar_registers else each.registers
        for each in (kiln, clang)
    ]
    return f"{registers[0]} / {registers[1]}, {kiln.instructions} / {clang.instructions}"


def main() -> None:
    print("| example |", " | ".join(WAVE_SIZES), "|")
    print("| --- " * (1 + len(WAVE_SIZES)) + "|")
    for example in cases.EXAMPLES:
        cells = [_cell(*compare(example, arch)) for arch in WAVE_SIZES]
        print(f"| {example} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
