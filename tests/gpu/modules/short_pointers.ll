; As Triton writes it: no triple, and 32-bit pointers to shared memory.
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"

@fixed = internal addrspace(3) global [128 x i32] undef, align 4
@dynamic = external addrspace(3) global [0 x i32], align 16

; In each block of 128, data[i] = data[127 - i] + 3 * data[(i + 1) % 128].
define ptx_kernel void @exchange(ptr addrspace(1) %data, ptr addrspace(1) %pointer_size) "nvvm.reqntid"="128" {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %mine = getelementptr [128 x i32], ptr addrspace(1) %data, i32 %block, i32 %i
  %value = load i32, ptr addrspace(1) %mine
  %tripled = mul i32 %value, 3
  %fixed.in = getelementptr i32, ptr addrspace(3) @fixed, i32 %i
  store i32 %value, ptr addrspace(3) %fixed.in
  %dynamic.in = getelementptr i32, ptr addrspace(3) @dynamic, i32 %i
  store i32 %tripled, ptr addrspace(3) %dynamic.in
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)

  %mirror = sub i32 127, %i
  %fixed.out = getelementptr i32, ptr addrspace(3) @fixed, i32 %mirror
  %a = load i32, ptr addrspace(3) %fixed.out
  %after = add i32 %i, 1
  %next = and i32 %after, 127
  %dynamic.out = getelementptr i32, ptr addrspace(3) @dynamic, i32 %next
  %generic = addrspacecast ptr addrspace(3) %dynamic.out to ptr
  %b = load i32, ptr %generic
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %mine

  %end = getelementptr ptr addrspace(3), ptr null, i32 1
  %size = ptrtoint ptr %end to i32
  store i32 %size, ptr addrspace(1) %pointer_size
  ret void
}
