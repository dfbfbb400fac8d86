include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
find_package(nlohmann_json 3.9 REQUIRED)

set(FRECKLE_MODEL ${PROJECT_SOURCE_DIR}/models/default.frk CACHE FILEPATH "The model to build in, or empty for none")

add_library(freckle STATIC
  src/alignment.cpp
  src/cascade.cpp
  src/estimate.cpp
  src/float_layer.cpp
  src/head_pose.cpp
  src/image.cpp
  src/kernels/dispatch.cpp
  src/keypoints.cpp
  src/model.cpp
  src/model_file.cpp
  src/model_json.cpp
  src/model_spec.cpp
  src/network.cpp
  src/outputs.cpp
  src/packed_model.cpp
  src/predictor.cpp
  src/pyramid_finder.cpp
  src/sampler.cpp
  src/verifier.cpp)
add_library(freckle::freckle ALIAS freckle)
target_include_directories(freckle PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                   PRIVATE src)
target_link_libraries(freckle PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_features(freckle PUBLIC cxx_std_20)
add_subdirectory(src/tracking)
# A fused multiply-add rounds once, so results would differ between CPUs.
target_compile_options(freckle PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math)
freckle_embed(freckle "${FRECKLE_MODEL}" default_model)

# Each instruction set's flags reach its own file only.
function(freckle_kernel_path name)
  target_sources(freckle PRIVATE src/kernels/${name}.cpp)
  set_source_files_properties(src/kernels/${name}.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fopenmp-simd;${ARGN}")
endfunction()

# By the macros that dispatch.cpp tests. The processor's name need not be the compiler's target.
include(CheckCXXSymbolExists)
foreach(target x86_64 aarch64 arm wasm)
  check_cxx_symbol_exists(__${target}__ "" FRECKLE_TARGETS_${target})
endforeach()

freckle_kernel_path(portable)
if(FRECKLE_TARGETS_x86_64)
  freckle_kernel_path(avx2 -mavx2)
  freckle_kernel_path(avx_vnni -mavx2 -mavxvnni)
  freckle_kernel_path(avx512_vnni -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512vbmi
                      -mavx512vnni -mprefer-vector-width=512 ${FRECKLE_MORE_AVX512_FLAGS})
elseif(FRECKLE_TARGETS_aarch64)
  freckle_kernel_path(neon)
  set(FRECKLE_NEON_DOT_FLAG -march=armv8.2-a+dotprod CACHE STRING "Turns on Arm's dot product")
  freckle_kernel_path(neon_dot ${FRECKLE_NEON_DOT_FLAG})
elseif(FRECKLE_TARGETS_arm)
  # GCC keeps floats out of 32-bit NEON, which flushes denormals, unless told that maths may be
  # unsafe. The rest take back every liberty that would change a result.
  freckle_kernel_path(neon -march=armv7-a -mfpu=neon -funsafe-math-optimizations
                      -fno-associative-math -fno-reciprocal-math -fsigned-zeros)
elseif(FRECKLE_TARGETS_wasm)
  freckle_kernel_path(wasm -msimd128)
  freckle_kernel_path(wasm_dot -msimd128 -mrelaxed-simd)
endif()

# The runtime with its private headers, for the trainer, tests and benchmarks.
add_library(freckle_internal INTERFACE)
target_include_directories(freckle_internal INTERFACE src)
target_link_libraries(freckle_internal INTERFACE freckle)
