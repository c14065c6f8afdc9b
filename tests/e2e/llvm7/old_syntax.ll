; LLVM 22 reads this as bitcode but not as text: `byval` now needs a type.
target triple = "nvptx64-nvidia-cuda"

%pair = type { i32, float }

define ptx_kernel void @unpack(%pair* byval align 4 %in, float* %out) {
  %valuep = getelementptr %pair, %pair* %in, i32 0, i32 1
  %value = load float, float* %valuep, align 4
  store float %value, float* %out, align 4
  ret void
}
