"""Compares Kiln's machine code with that of opt, llc and ptxas or ld.lld."""

import argparse
import sys
import tempfile
from pathlib import Path

from tests.bench import corpus, kiln_calls, machine_code, stock
from tests.bench.machine_code import MachineCode
from tests.bench.recipe import CompileError


def compile_both(module: corpus.Module) -> tuple[MachineCode, MachineCode]:
    """Kiln's machine code, and the stock tools'."""
    read = machine_code.read_cubin if module.is_nvidia else machine_code.read_hsaco
    with tempfile.TemporaryDirectory() as folder:
        ours = kiln_calls.command(module, Path(folder)).build()
        theirs = stock.peers(module, Path(folder)).stock.build()
    return read(ours), read(theirs)


def _report(module: corpus.Module) -> bool:
    try:
        ours, theirs = compile_both(module)
    except CompileError as error:
        print(f"FAILED     {module.name}\n{error}")
        return False
    found = machine_code.differences(ours, theirs)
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
