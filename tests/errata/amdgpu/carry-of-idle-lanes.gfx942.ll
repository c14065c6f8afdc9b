target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(i17 %v3, i256 %v10, ptr addrspace(1) %uniform, ptr addrspace(1) %u32) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %u32.own = getelementptr inbounds [4 x i8], ptr addrspace(1) %u32, i32 %thread
  %v6.at = getelementptr inbounds i8, ptr addrspace(1) %uniform, i64 0
  %v6 = load half, ptr addrspace(1) %v6.at, align 2
  %v8 = fcmp olt half %v6, zeroinitializer
  %v9 = zext i17 %v3 to i256
  %v11 = icmp ule i256 %v9, %v10
  %v12 = xor i1 %v8, %v11
  %v13 = call { i17, i1 } @llvm.uadd.with.overflow(i17 zeroinitializer, i17 %v3)
  %v14 = extractvalue { i17, i1 } %v13, 0
  %v16 = zext i1 %v12 to i17
  %v17 = add i17 %v14, %v16
  %out0 = zext i17 %v17 to i24
  %out0.at = getelementptr inbounds i8, ptr addrspace(1) %u32.own, i64 0
  store i24 %out0, ptr addrspace(1) %out0.at, align 4
  ret void
}
