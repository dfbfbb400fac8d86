find_package(benchmark REQUIRED)
find_package(Eigen3 3.4 REQUIRED)
find_package(dlib REQUIRED)
find_library(FRECKLE_ONEDNN dnnl REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc)

# bench/run builds this. The peers take a minute to compile, so nothing else does.
add_custom_target(benchmarks)

function(freckle_benchmark name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(benchmarks ${name})
endfunction()

freckle_benchmark(kernel_bench SOURCES peak.cpp peer_eigen.cpp peer_onednn.cpp
                  LIBRARIES freckle_internal benchmark::benchmark Eigen3::Eigen ${FRECKLE_ONEDNN})

set(dlib_adapter ${PROJECT_SOURCE_DIR}/adapters/dlib.cpp)
freckle_benchmark(tracker_bench SOURCES ${dlib_adapter}
                  LIBRARIES freckle_c freckle_sources freckle_opencv_image opencv_imgproc dlib::dlib
                            benchmark::benchmark)
target_compile_definitions(tracker_bench PRIVATE FRECKLE_MODEL="${FRECKLE_MODEL}")

freckle_benchmark(write_scene LIBRARIES freckle_portrait)

# The peers get every instruction that this CPU has; freckle is built as it ships. GCC 12 wrongly
# warns about its own AVX-512 headers.
set_source_files_properties(${dlib_adapter} peer_eigen.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native;$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>")
