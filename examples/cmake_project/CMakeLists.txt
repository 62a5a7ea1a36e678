# cmake -B build -Dgfxgen_DIR="$(gfxgen cmake-dir)" -DGFXGEN_WAVE_SIZE=64 && cmake --build build && build/show
cmake_minimum_required(VERSION 3.21)
project(show LANGUAGES CXX)

find_package(gfxgen 0.3 REQUIRED)

# With no ARCHS, this follows CMAKE_HIP_ARCHITECTURES or GPU_TARGETS, and without those it takes every target.
gfxgen_add_library(gpu_memory NAMESPACE mylib::gpu SPEC_DIRS specs)

add_executable(show show.cpp)
target_link_libraries(show PRIVATE gpu_memory)
