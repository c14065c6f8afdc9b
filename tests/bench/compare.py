"""Compares Kiln's machine code with that of opt, llc and ptxas or ld.lld.

Also fails if cutting a module by kernel gives a kernel more registers, spills or stack.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.bench import corpus, kiln_calls, machine_code, stock
from tests.bench.machine_code import MachineCode
from tests.bench.recipe import CompileError


def _read(module: corpus.Module, binary: bytes) -> MachineCode:
    return (machine_code.read_cubin if module.is_nvidia else machine_code.read_hsaco)(binary)


def compile_with_kiln(module: corpus.Module, *flags: str) -> MachineCode:
    with tempfile.TemporaryDirectory() as folder:
        return _read(module, kiln_calls.command(module, Path(folder), "--no-cache", *flags).build())


def compile_both(module: corpus.Module) -> tuple[MachineCode, MachineCode]:
    """Kiln's machine code for the whole module, and the stock tools'."""
    with tempfile.TemporaryDirectory() as folder:
        theirs = stock.peers(module, Path(folder)).stock.build()
    return compile_with_kiln(module, "--no-split"), _read(module, theirs)


def _report(module: corpus.Module) -> bool:
    try:
        ours, theirs = compile_both(module)
        split = compile_with_kiln(module)
    except CompileError as error:
        print(f"FAILED     {module.name}\n{error}")
        return False
    found = machine_code.differences(ours, theirs) + machine_code.growth(split, ours)
    instructions = sum(len(function.instructions) for function in ours.values())
    verdict = "DIFFERENT" if found else "same"
    print(f"{verdict:<10} {module.name} (functions: {len(ours)}, instructions: {instructions})")
    print("".join(f"    {line}\n" for line in found), end="", flush=True)
    return not found


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev compare", description=__doc__)
    corpus.add_argument(parser)
    modules = parser.parse_args().modules
    same = sum(_report(module) for module in modules)
    print(f"{same} of {len(modules)} modules have the same machine code")
    return 0 if same == len(modules) else 1


if __name__ == "__main__":
    sys.exit(main())
