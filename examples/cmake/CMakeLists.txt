cmake_minimum_required(VERSION 3.20)
project(kiln_example C CXX)

# Kernels that are compiled with the project.
find_package(Kiln 0.1 REQUIRED)
kiln_add_kernels(kernels EMBED SOURCES fill.cu ARCHITECTURES sm_90 gfx942)
add_executable(embed embed.c)
target_link_libraries(embed PRIVATE kernels)

# A program that has them compiled while it runs.
find_package(Kiln 0.1 REQUIRED COMPONENTS client)
add_executable(jit jit.cc)
target_link_libraries(jit PRIVATE Kiln::client)
