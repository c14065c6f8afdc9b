define i32 @vote() noinline {
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  %n = call i64 @llvm.ctpop.i64(i64 %m)
  %r = trunc i64 %n to i32
  ret i32 %r
}

define i32 @outer() noinline {
  %r = call i32 @vote()
  ret i32 %r
}

define amdgpu_kernel void @k(ptr addrspace(1) %p) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %t
  %n = call i32 @outer()
  %c = icmp ult i32 %t, 2
  br i1 %c, label %a, label %e
a:
  store i32 %n, ptr addrspace(1) %at
  br label %e
e:
  ret void
}
