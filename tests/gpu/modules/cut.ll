; Enough kernels that the module is cut. `first` and `second` each get a copy of @mirror and of
; its shared memory; `add` and `clear` stay together for the sake of @total.
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [32 x i32] undef
@total = addrspace(1) global i32 1000

; The value that the thread at the other end of the block passes.
define internal i32 @mirror(i32 %value) noinline convergent {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store i32 %value, ptr addrspace(3) %own
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %j = sub i32 31, %i
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %j
  %mirrored = load i32, ptr addrspace(3) %other
  ret i32 %mirrored
}

define ptx_kernel void @first(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %data, i32 %i
  %x = load i32, ptr %slot
  %y = call i32 @mirror(i32 %x)
  store i32 %y, ptr %slot
  ret void
}

define ptx_kernel void @second(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %data, i32 %i
  %x = load i32, ptr %slot
  %y = call i32 @mirror(i32 %x)
  %difference = sub i32 %y, %x
  store i32 %difference, ptr %slot
  ret void
}

define ptx_kernel void @add(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %slot = getelementptr i32, ptr %data, i32 %i
  %x = load i32, ptr %slot
  %old = atomicrmw add ptr addrspace(1) @total, i32 %x monotonic
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %sum = load volatile i32, ptr addrspace(1) @total
  store i32 %sum, ptr %slot
  ret void
}

define ptx_kernel void @clear() {
  store i32 0, ptr addrspace(1) @total
  ret void
}

define ptx_kernel void @idle0() { ret void }
define ptx_kernel void @idle1() { ret void }
define ptx_kernel void @idle2() { ret void }
define ptx_kernel void @idle3() { ret void }
define ptx_kernel void @idle4() { ret void }
define ptx_kernel void @idle5() { ret void }
define ptx_kernel void @idle6() { ret void }
define ptx_kernel void @idle7() { ret void }
define ptx_kernel void @idle8() { ret void }
define ptx_kernel void @idle9() { ret void }
define ptx_kernel void @idle10() { ret void }
define ptx_kernel void @idle11() { ret void }
define ptx_kernel void @idle12() { ret void }
define ptx_kernel void @idle13() { ret void }
define ptx_kernel void @idle14() { ret void }
define ptx_kernel void @idle15() { ret void }
define ptx_kernel void @idle16() { ret void }
define ptx_kernel void @idle17() { ret void }
define ptx_kernel void @idle18() { ret void }
define ptx_kernel void @idle19() { ret void }
