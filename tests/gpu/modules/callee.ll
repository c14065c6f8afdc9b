target triple = "nvptx64-nvidia-cuda"

@factors = addrspace(1) global [4 x float] [float 2.0, float 3.0, float 5.0, float 7.0]

declare float @__nv_expf(float)

define float @grow(float %x) noinline {
  %y = call float @__nv_expf(float %x)
  ret float %y
}
