"""Modules of NVPTX device functions, whose parameters keep the optimizer from folding a case."""

from tests.e2e.harness import KilnTest
from tests.e2e.modules import NVIDIA
from tests.support import binaries


def function(result: str, parameters: str, *lines: str, name: str = "f") -> str:
    """A function that runs `lines`, and returns %r unless `result` is void."""
    end = "ret void" if result == "void" else f"ret {result} %r"
    body = "".join(f"  {line}\n" for line in [*lines, end])
    return f"define {result} @{name}({parameters}) noinline {{\n{body}}}\n"


def module(result: str, parameters: str, *lines: str, rest: str = "") -> str:
    """The function `f`, which a kernel exposes so that the assembler keeps it, and `rest`."""
    return exposing(["f"], function(result, parameters, *lines) + rest)


def exposing(names: list[str], functions: str) -> str:
    stores = "\n".join(f"  store volatile ptr @{name}, ptr addrspace(1) %p" for name in names)
    return NVIDIA.kernel(stores, rest=functions)


def ptx_of_old_cubin(test: KilnTest, source: str, arch: str, *flags: str) -> str:
    """Expects a cubin for an architecture that CUDA 13 neither assembles nor disassembles."""
    compiled = test.compile(source, arch, "--assembler", "old", *flags, emit="binary,asm")
    test.assertIn(".text.probe", binaries.sections(compiled.binary))
    return compiled.assembly
