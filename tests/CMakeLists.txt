find_package(GTest REQUIRED)
include(GoogleTest)

# freckle_test(NAME SOURCES files... LIBRARIES targets...)
function(freckle_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  # Test code is not hot, and optimising it would be most of the build's time.
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE FRECKLE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                             FRECKLE_DATA_DIR="${FRECKLE_DATA_DIR}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
add_subdirectory(tracking)
