if(CMAKE_CROSSCOMPILING)
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL)
  foreach(library gtest gtest_main gmock)
    target_compile_options(${library} PRIVATE -O0)
  endforeach()
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

add_custom_target(runtime_tests)

# freckle_test(NAME [LABEL runtime|full] SOURCES files... LIBRARIES targets...)
#   runtime: needs only the library, so CI also runs it on emulated CPUs.
#   full:    slow, so only ./check --full runs it.
function(freckle_test name)
  cmake_parse_arguments(ARG "" "LABEL" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  # Test code is not hot, and optimising it would be most of the build's time.
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE FRECKLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             FRECKLE_DATA_DIR="${FRECKLE_DATA_DIR}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                           ${PROJECT_BINARY_DIR}/tests/${ARG_LABEL})
  if(ARG_LABEL STREQUAL "runtime")
    add_dependencies(runtime_tests ${name})
  endif()
  if(ARG_LABEL)
    set(properties PROPERTIES LABELS ${ARG_LABEL})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 ${properties})
endfunction()
add_subdirectory(tracking)
if(FRECKLE_TRAINER)
  add_subdirectory(trainer)
endif()
