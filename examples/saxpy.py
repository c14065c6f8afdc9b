"""Builds saxpy in Kiln IR, and compiles it for two vendors."""

import kiln
from kiln import ir

module = ir.Module()
with module.kernel("saxpy", n=ir.i32, a=ir.f32, x=ir.pointer(ir.f32), y=ir.pointer(ir.f32)) as k:
    n, a, x, y = k.parameters
    i = k.block_id() * k.block_size() + k.thread_id()
    with k.when(i < n):
        y[i] = k.fma(a, x[i], y[i])

for architecture in ["sm_90", "gfx942"]:
    print(architecture, len(kiln.compile(module, architecture).binary), "bytes")
