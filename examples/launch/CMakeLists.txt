# An ordinary project, which knows nothing of Kiln:
#
#   cmake -B build -G Ninja -DCMAKE_CUDA_COMPILER_LAUNCHER=kiln-launch
#   cmake -B build -G Ninja -DGPU=HIP -DCMAKE_HIP_COMPILER_LAUNCHER=kiln-launch

cmake_minimum_required(VERSION 3.25)
set(GPU CUDA CACHE STRING "CUDA or HIP")
set(CMAKE_CUDA_ARCHITECTURES 80 90 CACHE STRING "")
set(CMAKE_HIP_ARCHITECTURES gfx90a gfx1100 CACHE STRING "")
project(scale LANGUAGES ${GPU})

add_executable(scale main.cu scale.cu)
set_source_files_properties(main.cu scale.cu PROPERTIES LANGUAGE ${GPU})
