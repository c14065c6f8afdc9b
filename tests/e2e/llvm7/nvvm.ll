; As NVVM's producers write it: typed pointers, the long layout, kernels named in metadata.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%pair = type { i32, float }

@tile = internal addrspace(3) global [64 x float] undef, align 4

define float @weigh(%pair* %p) {
  %weightp = getelementptr %pair, %pair* %p, i32 0, i32 0
  %valuep = getelementptr %pair, %pair* %p, i32 0, i32 1
  %weight = load i32, i32* %weightp, align 4
  %value = load float, float* %valuep, align 4
  %factor = sitofp i32 %weight to float
  %root = call float @__nv_sqrtf(float %value)
  %product = fmul float %factor, %root
  ret float %product
}

; out[63 - i] = in[i].weight * sqrt(in[i].value), in one block of 64 threads.
define void @reverse(%pair* %in, float* %out) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %inp = getelementptr %pair, %pair* %in, i32 %i
  %x = call float @weigh(%pair* %inp)
  %mine = getelementptr [64 x float], [64 x float] addrspace(3)* @tile, i32 0, i32 %i
  store float %x, float addrspace(3)* %mine, align 4
  call void @llvm.nvvm.barrier0()
  %j = sub i32 63, %i
  %theirs = getelementptr [64 x float], [64 x float] addrspace(3)* @tile, i32 0, i32 %j
  %y = load float, float addrspace(3)* %theirs, align 4
  %outp = getelementptr float, float* %out, i32 %i
  store float %y, float* %outp, align 4
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()
declare float @__nv_sqrtf(float)

!nvvm.annotations = !{!0, !1, !2}
!nvvmir.version = !{!3}
!0 = !{void (%pair*, float*)* @reverse, !"kernel", i32 1}
!1 = !{void (%pair*, float*)* @reverse, !"maxntidx", i32 64}
!2 = !{void (%pair*, float*)* @reverse, !"minctasm", i32 2}
!3 = !{i32 2, i32 0}
