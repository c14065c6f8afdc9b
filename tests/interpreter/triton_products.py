"""Run by Triton's Python: compiles a product of matrices for each ARCH:TYPE that is named."""

import sys
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

from tests.gpu.chip import Chip


@triton.jit
def product(a, b, c):
    lines, depth = tl.arange(0, 16), tl.arange(0, 64)
    left = tl.load(a + lines[:, None] * 64 + depth[None, :])
    right = tl.load(b + depth[:, None] + lines[None, :] * 64)
    result = tl.dot(left, right, out_dtype=c.dtype.element_ty)
    tl.store(c + lines[:, None] * 16 + lines[None, :], result)


for name in sys.argv[1:]:
    arch, type = name.split(":")
    chip = Chip.named(arch)
    target = ("cuda", int(arch[3:])) if chip.is_nvidia else ("hip", arch)
    signature = {"a": f"*{type}", "b": f"*{type}", "c": "*i32" if type == "i8" else "*fp32"}
    aligned = {(i,): [["tt.divisibility", 16]] for i in range(3)}
    source = triton.compiler.ASTSource(product, signature, {}, aligned)
    kernel = triton.compile(source, GPUTarget(*target, chip.wave_size), {"num_warps": 1})
    Path(name).write_bytes(kernel.asm["ptx"].encode() if chip.is_nvidia else kernel.kernel)
