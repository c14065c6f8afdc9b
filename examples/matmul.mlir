// C = A * B for 512 x 512 matrices, through tiles of 16 x 16 in shared memory.
//
//   kiln compile examples/matmul.mlir --arch sm_90,gfx942

!matrix = memref<512x512xf32>
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @matmul(%a: !matrix, %b: !matrix, %c: !matrix)
        workgroup(%tile_a: !tile, %tile_b: !tile) kernel
        attributes {known_block_size = array<i32: 16, 16, 1>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c16 = arith.constant 16 : index
      %c512 = arith.constant 512 : index
      %zero = arith.constant 0.0 : f32
      %x = gpu.thread_id x
      %y = gpu.thread_id y
      %column = gpu.global_id x
      %row = gpu.global_id y
      %sum = scf.for %start = %c0 to %c512 step %c16 iter_args(%before = %zero) -> f32 {
        %kx = arith.addi %start, %x : index
        %ky = arith.addi %start, %y : index
        %from_a = memref.load %a[%row, %kx] : !matrix
        %from_b = memref.load %b[%ky, %column] : !matrix
        memref.store %from_a, %tile_a[%y, %x] : !tile
        memref.store %from_b, %tile_b[%y, %x] : !tile
        gpu.barrier
        %after = scf.for %k = %c0 to %c16 step %c1 iter_args(%partial = %before) -> f32 {
          %left = memref.load %tile_a[%y, %k] : !tile
          %right = memref.load %tile_b[%k, %x] : !tile
          %next = math.fma %left, %right, %partial : f32
          scf.yield %next : f32
        }
        gpu.barrier
        scf.yield %after : f32
      }
      memref.store %sum, %c[%row, %column] : !matrix
      gpu.return
    }
  }

  // Host code, which Kiln ignores.
  func.func @multiply(%a: !matrix, %b: !matrix, %c: !matrix) {
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    gpu.launch_func @kernels::@matmul blocks in (%c32, %c32, %c1) threads in (%c16, %c16, %c1)
        args(%a : !matrix, %b : !matrix, %c : !matrix)
    return
  }
}
