cmake_minimum_required(VERSION 3.22)
project(freckle VERSION 0.1.0 DESCRIPTION "Real-time face keypoint tracker" LANGUAGES CXX)

option(FRECKLE_HEADLESS "Build the app without OpenCV or dlib" OFF)
option(FRECKLE_APP "Build the freckle command" ${PROJECT_IS_TOP_LEVEL})
option(FRECKLE_TRAINER "Build freckle-train" ${PROJECT_IS_TOP_LEVEL})
option(FRECKLE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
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

add_subdirectory(runtime)

if(FRECKLE_APP OR FRECKLE_TRAINER)
  add_subdirectory(adapters)
endif()

if(FRECKLE_TRAINER)
  add_subdirectory(trainer)
endif()

if(FRECKLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
