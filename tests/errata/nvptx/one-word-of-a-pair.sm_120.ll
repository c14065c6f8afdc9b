target triple = "nvptx64-nvidia-cuda"

@k_18 = internal addrspace(3) global [16 x [12 x i16]] poison, align 16

define ptx_kernel void @k(ptr addrspace(1) noalias readonly %in) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %in.own = getelementptr inbounds [8 x i8], ptr addrspace(1) %in, i32 %thread
  %v0.at = getelementptr inbounds i8, ptr addrspace(1) %in.own, i64 0
  %v0.0 = load <5 x i8>, ptr addrspace(1) %v0.at, align 4
  %v0 = trunc <5 x i8> %v0.0 to <5 x i1>
  %v3 = bitcast <5 x i1> %v0 to i5
  %v24 = sext i5 %v3 to i16
  %v25 = insertvalue [12 x i16] zeroinitializer, i16 %v24, 3
  store [12 x i16] %v25, ptr addrspace(3) @k_18, align 8
  ret void
}
