target triple = "nvptx64-nvidia-cuda"

declare float @__nv_sinf(float)
declare float @__nv_logf(float)
declare double @__nv_pow(double, double)

define ptx_kernel void @functions(ptr %in, ptr %sines, ptr %logarithms, ptr %powers) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %inp = getelementptr float, ptr %in, i32 %i
  %x = load float, ptr %inp

  %sine = call float @__nv_sinf(float %x)
  %sinep = getelementptr float, ptr %sines, i32 %i
  store float %sine, ptr %sinep

  %logarithm = call float @__nv_logf(float %x)
  %logarithmp = getelementptr float, ptr %logarithms, i32 %i
  store float %logarithm, ptr %logarithmp

  %wide = fpext float %x to double
  %power = call double @__nv_pow(double %wide, double 1.5)
  %powerp = getelementptr double, ptr %powers, i32 %i
  store double %power, ptr %powerp
  ret void
}
