// y = a * x + y, in MLIR's portable dialects: one file for both vendors.
//
//   kiln compile examples/saxpy.mlir --arch sm_90,gfx942

module attributes {gpu.container_module} {
  gpu.module @kernels {
    // Each memref becomes five parameters: see docs/mlir.md.
    gpu.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) kernel {
      %c0 = arith.constant 0 : index
      %i = gpu.global_id x
      %n = memref.dim %x, %c0 : memref<?xf32>
      %inside = arith.cmpi ult, %i, %n : index
      scf.if %inside {
        %xi = memref.load %x[%i] : memref<?xf32>
        %yi = memref.load %y[%i] : memref<?xf32>
        %sum = math.fma %a, %xi, %yi : f32
        memref.store %sum, %y[%i] : memref<?xf32>
      }
      gpu.return
    }
  }
}
