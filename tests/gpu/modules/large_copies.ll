; Copies and fills that are too large to be written out. Each kernel is for one thread.
target triple = "nvptx64-nvidia-cuda"

%row = type [2100 x i32]

@tile = internal addrspace(3) global %row undef

; Moves the first row up by one element, over itself, and the result back down by two.
define ptx_kernel void @overlapping(ptr addrspace(1) %data) {
  %one = getelementptr i32, ptr addrspace(1) %data, i32 1
  %two = getelementptr i32, ptr addrspace(1) %data, i32 2
  %up = load %row, ptr addrspace(1) %data
  store %row %up, ptr addrspace(1) %one
  %down = load <2100 x i32>, ptr addrspace(1) %two, align 4
  store <2100 x i32> %down, ptr addrspace(1) %data, align 4
  ret void
}

; Clears the first row between its load and its stores to the second and, by way of @tile, the third.
define ptx_kernel void @changing(ptr addrspace(1) %data) {
  br label %first
second:
  store %row zeroinitializer, ptr addrspace(1) %data
  %next = getelementptr %row, ptr addrspace(1) %data, i32 1
  store %row %old, ptr addrspace(1) %next
  store %row %old, ptr addrspace(3) @tile
  %last = getelementptr %row, ptr addrspace(1) %data, i32 2
  %again = load %row, ptr addrspace(3) @tile
  store %row %again, ptr addrspace(1) %last
  ret void
first:
  %old = load %row, ptr addrspace(1) %data
  br label %second
}

; Copies the first row to the second, and fills the first with bytes and the third with words.
define ptx_kernel void @filling(ptr addrspace(1) %data) {
  %next = getelementptr %row, ptr addrspace(1) %data, i32 1
  call void @llvm.memcpy.inline(ptr addrspace(1) %next, ptr addrspace(1) %data, i64 8400, i1 false)
  call void @llvm.memset.inline(ptr addrspace(1) %data, i8 1, i64 8400, i1 false)
  %last = getelementptr %row, ptr addrspace(1) %data, i32 2
  store <2100 x i32> splat (i32 7), ptr addrspace(1) %last, align 4
  ret void
}
