; No operation has a flag, so the options alone decide.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @divide_and_root(ptr %xs, ptr %ys, ptr %quotients, ptr %roots) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %xp = getelementptr float, ptr %xs, i32 %i
  %yp = getelementptr float, ptr %ys, i32 %i
  %x = load float, ptr %xp
  %y = load float, ptr %yp

  %quotient = fdiv float %x, %y
  %quotientp = getelementptr float, ptr %quotients, i32 %i
  store float %quotient, ptr %quotientp

  %root = call float @llvm.sqrt.f32(float %x)
  %rootp = getelementptr float, ptr %roots, i32 %i
  store float %root, ptr %rootp
  ret void
}

define ptx_kernel void @multiply_add(float %x, float %y, float %z, ptr %out) {
  %product = fmul float %x, %y
  %sum = fadd float %product, %z
  store float %sum, ptr %out
  ret void
}
