; data[i] = grow(data[i]) * factors[i % 4], with both from callee.ll.
target triple = "nvptx64-nvidia-cuda"

@factors = external addrspace(1) global [4 x float]

declare float @grow(float)

define ptx_kernel void @apply(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr float, ptr %data, i32 %i
  %x = load float, ptr %slot
  %grown = call float @grow(float %x)
  %which = and i32 %i, 3
  %factorp = getelementptr float, ptr addrspace(1) @factors, i32 %which
  %factor = load float, ptr addrspace(1) %factorp
  %product = fmul float %grown, %factor
  store float %product, ptr %slot
  ret void
}
