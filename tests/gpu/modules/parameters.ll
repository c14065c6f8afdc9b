; Stores each parameter, or each of its fields, as a double. Most need padding before them.
target triple = "nvptx64-nvidia-cuda"

%record = type { i8, double, i32 }

define internal void @put(ptr %out, i32 %index, double %value) {
  %slot = getelementptr double, ptr %out, i32 %index
  store double %value, ptr %slot
  ret void
}

define ptx_kernel void @unpack(i8 %byte, double %real, i16 %short, <4 x float> %vector, i8 %tag,
                               ptr byval(%record) align 8 %record, i64 %long, ptr %out) {
  %v0 = sitofp i8 %byte to double
  call void @put(ptr %out, i32 0, double %v0)
  call void @put(ptr %out, i32 1, double %real)
  %v2 = sitofp i16 %short to double
  call void @put(ptr %out, i32 2, double %v2)
  %lane = extractelement <4 x float> %vector, i32 3
  %v3 = fpext float %lane to double
  call void @put(ptr %out, i32 3, double %v3)
  %v4 = sitofp i8 %tag to double
  call void @put(ptr %out, i32 4, double %v4)

  %fields = load %record, ptr %record
  %first = extractvalue %record %fields, 0
  %v5 = sitofp i8 %first to double
  call void @put(ptr %out, i32 5, double %v5)
  %v6 = extractvalue %record %fields, 1
  call void @put(ptr %out, i32 6, double %v6)
  %third = extractvalue %record %fields, 2
  %v7 = sitofp i32 %third to double
  call void @put(ptr %out, i32 7, double %v7)

  %v8 = sitofp i64 %long to double
  call void @put(ptr %out, i32 8, double %v8)
  ret void
}
