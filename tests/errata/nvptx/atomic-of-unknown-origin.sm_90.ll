define internal void @add(ptr %p) noinline {
  atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  ret void
}

define internal void @add_through(ptr %holder) noinline {
  %p = load volatile ptr, ptr %holder
  atomicrmw add ptr %p, i32 2 syncscope("device") monotonic
  ret void
}

define ptx_kernel void @k(ptr %cell, ptr %out) {
  %own = alloca i32
  %holder = alloca ptr
  store i32 5, ptr %own
  call void @add(ptr %own)
  call void @add(ptr %cell)
  store ptr %own, ptr %holder
  call void @add_through(ptr %holder)
  store ptr %cell, ptr %holder
  call void @add_through(ptr %holder)
  %sum = load i32, ptr %own
  store i32 %sum, ptr %out
  ret void
}
