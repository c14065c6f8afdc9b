# An ordinary project, which knows nothing of Kiln:
#
#   make NVCC="kiln-launch nvcc"

NVCC = nvcc
GPUFLAGS = -O2 -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90

scale: main.o scale.o
	$(NVCC) $^ $(LDFLAGS) -o $@

%.o: %.cu
	$(NVCC) $(GPUFLAGS) -MD -MP -c $< -o $@

-include *.d
