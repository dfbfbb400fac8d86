cmake_minimum_required(VERSION 3.22)
project(freckle VERSION 0.2.0 DESCRIPTION "Real-time face keypoint tracker" LANGUAGES CXX)
include(cmake/platform.cmake)

option(FRECKLE_HEADLESS "Build the app without OpenCV or dlib" OFF)
option(FRECKLE_APP "Build the freckle command" ${PROJECT_IS_TOP_LEVEL})
option(FRECKLE_TRAINER "Build freckle-train" ${trainer_by_default})
option(FRECKLE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FRECKLE_FUZZ "Instrument the readers for libFuzzer (Clang only)" OFF)
option(FRECKLE_PYTHON "Build the Python module" OFF)
option(FRECKLE_STATIC "Link every library but the C and C++ runtimes statically" OFF)
option(FRECKLE_INSTALL "Add the rules that install and package freckle" ${PROJECT_IS_TOP_LEVEL})
option(FRECKLE_BENCH "Add the benchmarks, which bench/run builds" OFF)
option(FRECKLE_QUICK "Optimise only the runtime, to build sooner" OFF)
set(FRECKLE_DATA_DIR "" CACHE PATH "Labelled faces and clips; tests that need them skip without it")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

if(FRECKLE_STATIC)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
  list(PREPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake/static)
endif()

# The runtime goes inside shared libraries: the C and Python ones, and its users' own.
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_subdirectory(runtime)
add_subdirectory(runtime/c)
if(FRECKLE_PYTHON)
  add_subdirectory(runtime/python)
endif()
if(EMSCRIPTEN)
  add_subdirectory(runtime/web)
endif()
unset(CMAKE_CXX_VISIBILITY_PRESET)
unset(CMAKE_POSITION_INDEPENDENT_CODE)

if(FRECKLE_QUICK)
  add_compile_options(-O0)
endif()

# Raspbian compiles for ARMv6, where a 64-bit atomic is a call into this library.
if(FRECKLE_TARGETS_arm)
  link_libraries(atomic)
endif()

# Or a video of 2 GB could be neither read nor written.
if(CMAKE_SIZEOF_VOID_P EQUAL 4)
  add_compile_definitions(_FILE_OFFSET_BITS=64)
endif()

if(FRECKLE_APP OR FRECKLE_TRAINER)
  add_subdirectory(adapters)
  add_subdirectory(io)
endif()

if(FRECKLE_APP)
  add_subdirectory(app)
endif()

if(FRECKLE_TRAINER)
  add_subdirectory(trainer)
endif()

if(FRECKLE_BENCH)
  add_subdirectory(bench)
endif()

if(FRECKLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(FRECKLE_INSTALL)
  add_subdirectory(packaging)
endif()
