"""Kernels for AMD's conformance tests, and the check of one intrinsic on several chips."""

import re
from collections.abc import Sequence

from tests.conformance.case import ConformanceTest
from tests.e2e.modules import AMD

GLOBAL = "ptr addrspace(1)"
SHARED = "ptr addrspace(3)"


def kernel(body: str, rest: str = "") -> str:
    """`body` has the uniform %p, %n and %rsrc, the varying %lane, and its lane's memory at %q."""
    start = f"""\
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr [1024 x i8], {GLOBAL} %p, i32 %lane
"""
    parameters = f"{GLOBAL} %p, i32 %n, ptr addrspace(8) %rsrc"
    return AMD.module(AMD.function(start + body, parameters=parameters) + rest)


def calling(signature: str) -> str:
    """A kernel that stores the result of a call such as "i32 readlane(i32, i32 %n)".

    An operand that is only a type is loaded, so that it differs between lanes.
    """
    parts = re.fullmatch(r"(.*?) ([\w.]+)\((.*)\)", signature)
    assert parts, signature
    result, name, listed = parts.groups()
    lines, operands = [], []
    for index, operand in enumerate(listed.split(", ") if listed else []):
        if " " not in operand or operand.endswith((">", ")")):
            lines.append(f"%at{index} = getelementptr [128 x i8], {GLOBAL} %q, i32 {index}")
            lines.append(f"%a{index} = load {operand}, {GLOBAL} %at{index}")
            operands.append(f"{operand} %a{index}")
        else:
            operands.append(operand)
    call = f"call {result} @llvm.amdgcn.{name}({', '.join(operands)})"
    lines += [call] if result == "void" else [f"%r = {call}", f"store {result} %r, {GLOBAL} %q"]
    return kernel("\n".join(f"  {line}" for line in lines))


def in_order(*instructions: str) -> str:
    """A pattern for instructions that start so, with any others between them."""
    return r".*\n(?:.*\n)*?".join(f"^{each}" for each in instructions)


class AmdgpuTest(ConformanceTest):
    def check(
        self, signature: str, instruction: str, on: str, not_on: str = "", flags: Sequence[str] = ()
    ) -> None:
        """Expects `instruction` on each chip of `on`, and a refusal on each of `not_on`."""
        source = calling(signature)
        name = "llvm.amdgcn." + re.findall(r" ([\w.]+)\(", signature)[0]
        for arch in on.split():
            with self.subTest(signature, arch=arch):
                self.assert_lowers(source, arch, f"^{instruction}", flags=flags)
        for arch in not_on.split():
            with self.subTest(signature, arch=arch):
                self.assert_missing(source, arch, name, "it is on gfx", flags=flags)
