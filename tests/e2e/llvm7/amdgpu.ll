; Typed pointers, and LLVM 7's layout for AMDGPU.
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5"
target triple = "amdgcn-amd-amdhsa"

@tile = internal addrspace(3) global [64 x float] undef, align 4

; out[63 - i] = sqrt(in[i]), in one block of 64 threads.
define amdgpu_kernel void @reverse(float addrspace(1)* %in, float addrspace(1)* %out) #0 {
  %slot = alloca float, align 4, addrspace(5)
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %inp = getelementptr float, float addrspace(1)* %in, i32 %i
  %value = load float, float addrspace(1)* %inp, align 4
  store float %value, float addrspace(5)* %slot, align 4
  %kept = load float, float addrspace(5)* %slot, align 4
  %x = call float @__ocml_sqrt_f32(float %kept)
  %mine = getelementptr [64 x float], [64 x float] addrspace(3)* @tile, i32 0, i32 %i
  store float %x, float addrspace(3)* %mine, align 4
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %j = sub i32 63, %i
  %theirs = getelementptr [64 x float], [64 x float] addrspace(3)* @tile, i32 0, i32 %j
  %y = load float, float addrspace(3)* %theirs, align 4
  %outp = getelementptr float, float addrspace(1)* %out, i32 %i
  store float %y, float addrspace(1)* %outp, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
declare float @__ocml_sqrt_f32(float)

attributes #0 = { "amdgpu-flat-work-group-size"="1,64" }
