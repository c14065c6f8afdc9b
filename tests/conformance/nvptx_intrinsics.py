"""Kernels around NVIDIA's intrinsics."""

import re
from collections.abc import Sequence

from tests.conformance.case import ConformanceTest
from tests.e2e.modules import NVIDIA

GLOBAL = "ptr addrspace(1)"
SHARED = "ptr addrspace(3)"
TENSOR = "ptr addrspace(6)"
CLUSTER = "ptr addrspace(7)"

_CONSTANT = re.compile(r"i\d+ \d+")


def struct(field: str, count: int) -> str:
    return "{" + ", ".join([field] * count) + "}"


def call(name: str, result: str, *operands: str) -> str:
    """Lines that call llvm.nvvm.`name`, and store the result.

    An operand is a constant such as "i32 1", or the type of a value to load.
    """
    lines = []
    arguments = []
    for i, operand in enumerate(operands):
        if _CONSTANT.fullmatch(operand):
            arguments.append(operand)
        else:
            lines.append(f"  %v{i} = load volatile {operand}, {GLOBAL} %p")
            arguments.append(f"{operand} %v{i}")
    text = f"call {result} @llvm.nvvm.{name}({', '.join(arguments)})"
    if result == "void":
        return "\n".join([*lines, f"  {text}"])
    return "\n".join([*lines, f"  %r = {text}", f"  store {result} %r, {GLOBAL} %p"])


def kernel(name: str, result: str, *operands: str) -> str:
    return NVIDIA.kernel(call(name, result, *operands))


class IntrinsicTest(ConformanceTest):
    def assert_conforms(
        self,
        source: str,
        instruction: str,
        *,
        on: Sequence[str],
        not_on: Sequence[str],
        offers: str,
        ptx: tuple[str, str] | None = None,
    ) -> None:
        """Expects `instruction`, with all its modifiers, on the architectures `on`.

        Those of `not_on` must be refused, with `offers` as the ones that have it. `ptx` is the last
        version that lacks it on the first architecture, and the first that has it.
        """
        pattern = rf"^\s*{re.escape(instruction)}[\s;]"
        with self.subTest(instruction):
            for arch in on:
                self.assert_lowers(source, arch, pattern)
            for arch in not_on:
                # CUDA 13 makes no machine code for the oldest.
                flags = ["--assembler", "old"] if arch.startswith("sm_7") else []
                self.assert_missing(source, arch, f"; it is on {offers}", flags=flags)
            if ptx:
                old, new = ptx
                needed = "needs ptx" + new.replace(".", "")
                self.assert_missing(
                    source, on[0], f"PTX {old}", needed, flags=["--ptx-version", old]
                )
                self.assert_lowers(source, on[0], pattern, flags=["--ptx-version", new])
