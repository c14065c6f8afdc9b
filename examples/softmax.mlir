// The softmax of each row of 1024 numbers, by one block of 256 threads.
//
//   kiln compile examples/softmax.mlir --arch sm_90,gfx942

module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @softmax(%in: memref<?x1024xf32>, %out: memref<?x1024xf32>) kernel
        attributes {known_block_size = array<i32: 256, 1, 1>} {
      %c4 = arith.constant 4 : index
      %row = gpu.block_id x
      %thread = gpu.thread_id x
      %column = arith.muli %thread, %c4 : index
      %x = vector.load %in[%row, %column] : memref<?x1024xf32>, vector<4xf32>

      %own_max = vector.reduction <maxnumf>, %x : vector<4xf32> into f32
      %max = gpu.all_reduce maxnumf %own_max uniform {} : (f32) -> f32
      %maxes = vector.broadcast %max : f32 to vector<4xf32>
      %shifted = arith.subf %x, %maxes : vector<4xf32>
      %powers = math.exp %shifted : vector<4xf32>

      %own_sum = vector.reduction <add>, %powers : vector<4xf32> into f32
      %sum = gpu.all_reduce add %own_sum uniform {} : (f32) -> f32
      %sums = vector.broadcast %sum : f32 to vector<4xf32>
      %y = arith.divf %powers, %sums : vector<4xf32>
      vector.store %y, %out[%row, %column] : memref<?x1024xf32>, vector<4xf32>
      gpu.return
    }
  }
}
