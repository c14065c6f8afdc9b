"""The kernel that the two programs beside this file launch."""

from kiln import ir

# Reverses as many floats as the block has threads, and scales them.
module = ir.Module()
with module.kernel("reverse", x=ir.pointer(ir.f32), factor=ir.f32) as k:
    x, factor = k.parameters
    tile, i = k.shared(ir.f32), k.thread_id()
    tile[i] = x[i]
    k.barrier()
    x[i] = factor * tile[k.block_size() - 1 - i]
