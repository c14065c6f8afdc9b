"""Builds the kernel of tensor_matmul.txtpb, and compiles it for the matrix units of four chips."""

import kiln
from kiln import ir

A, B = ir.matrix("a", ir.f16, 32, 32), ir.matrix("b", ir.f16, 32, 32)
halves, floats = ir.pointer(ir.f16), ir.pointer(ir.f32)

module = ir.Module()
with module.kernel("tensor_matmul", n=ir.i32, depth=ir.i32, a=halves, b=halves, c=floats) as k:
    k.launch_bounds(max_threads=256)
    n, depth, a, b, c = k.parameters
    a_tile, b_tile = (k.shared(ir.f16, 64 * 40) for _ in range(2))
    top, left, wave = k.block_id("y") * 64, k.block_id("x") * 64, k.thread_id() // k.wave_size()
    row, column = wave // 2 * 32, wave % 2 * 32
    total = k.variable(ir.matrix("accumulator", ir.f32, 32, 32))
    with k.loop(0, depth, 32) as done:
        with k.loop(k.thread_id(), 256, 4 * k.wave_size()) as piece:
            line, in_line = piece >> 2, (piece & 3) * 8
            for tile, whole, first in [(a_tile, a, top), (b_tile, b, left)]:
                source = whole.at((first + line) * depth + done + in_line)
                k.copy_start(tile.at(line * 40 + in_line), source, 8, alignment=16)
        k.copy_commit()
        k.copy_wait()
        k.barrier()
        own_a = k.matrix_load(A, a_tile.at(row * 40), 40, alignment=16)
        own_b = k.matrix_load(B, b_tile.at(column * 40), 40, column_major=True, alignment=16)
        total[0] = k.matrix_multiply(own_a, own_b, total[0])
        k.barrier()
    k.matrix_store(total[0], c.at((top + row) * n + left + column), n, alignment=16)

for architecture in ["sm_80", "sm_120", "gfx942", "gfx1201"]:
    print(architecture, kiln.compile(module, architecture).kernels[0].registers, "registers")
