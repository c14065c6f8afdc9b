target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(<2 x i24> %v6, ptr addrspace(1) %uniform, ptr addrspace(1) %in, ptr addrspace(1) %u32) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %in.own = getelementptr inbounds [4 x i8], ptr addrspace(1) %in, i32 %thread
  %u32.own = getelementptr inbounds [16 x i8], ptr addrspace(1) %u32, i32 %thread
  %v2.at = getelementptr inbounds i8, ptr addrspace(1) %uniform, i64 0
  %v2 = load <2 x i24>, ptr addrspace(1) %v2.at, align 8
  br label %loop1
loop1:
  %v0 = phi i32 [ 0, %entry ], [ %v0.next, %latch1 ]
  %v4 = phi <2 x i24> [ %v2, %entry ], [ %v4.next, %latch1 ]
  %v5 = phi <2 x half> [ zeroinitializer, %entry ], [ %v5.next, %latch1 ]
  %v7 = call <2 x i24> @llvm.sadd.sat(<2 x i24> %v4, <2 x i24> %v6)
  %v10.at = getelementptr inbounds i8, ptr addrspace(1) %in.own, i64 0
  %v10.0 = load i8, ptr addrspace(1) %v10.at, align 1
  %v10 = trunc i8 %v10.0 to i1
  br i1 %v10, label %done1, label %stay2
stay2:
  %v11 = trunc <2 x i24> %v6 to <2 x i16>
  %out0.at = getelementptr inbounds i8, ptr addrspace(1) %u32.own, i64 0
  store <2 x i16> %v11, ptr addrspace(1) %out0.at, align 4
  br label %latch1
latch1:
  %v4.next = phi <2 x i24> [ zeroinitializer, %stay2 ]
  %v5.next = phi <2 x half> [ %v5, %stay2 ]
  %v0.next = add i32 %v0, 1
  %loop1.again = icmp ult i32 %v0.next, zeroinitializer
  br i1 %loop1.again, label %loop1, label %done1
done1:
  %v15 = phi <2 x i24> [ %v4.next, %latch1 ], [ %v7, %loop1 ]
  %v16 = phi <2 x half> [ %v5.next, %latch1 ], [ zeroinitializer, %loop1 ]
  %out1.at = getelementptr inbounds i8, ptr addrspace(1) %u32.own, i64 8
  store <2 x i24> %v15, ptr addrspace(1) %out1.at, align 8
  ret void
}
