# libFuzzer targets. The asan preset builds them, and tests/fuzz/run runs them.
add_custom_target(fuzzers)

# freckle_fuzzer(NAME LIBRARY...). Without FRECKLE_FUZZ it is there for clang-tidy alone.
function(freckle_fuzzer name)
  add_executable(${name}_fuzzer EXCLUDE_FROM_ALL ${name}_fuzzer.cpp)
  target_link_libraries(${name}_fuzzer PRIVATE ${ARGN})
  set_target_properties(${name}_fuzzer PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
  target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzzer)
endfunction()

freckle_fuzzer(model freckle_internal)
freckle_fuzzer(labels freckle_train_data)
freckle_fuzzer(y4m freckle_y4m)

# The tests share these libraries. Counting the kernels' branches would only slow both down.
if(FRECKLE_FUZZ)
  file(CONFIGURE OUTPUT uncounted.txt CONTENT "src:*/kernels/*\nsrc:*/float_layer.cpp\n")
  foreach(library freckle freckle_train_data freckle_y4m)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link
      -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_BINARY_DIR}/uncounted.txt)
  endforeach()
endif()

add_executable(write_model_seeds EXCLUDE_FROM_ALL write_model_seeds.cpp)
target_link_libraries(write_model_seeds PRIVATE freckle)
target_include_directories(write_model_seeds PRIVATE ${PROJECT_SOURCE_DIR})
add_custom_target(seeds COMMAND write_model_seeds seeds/model
                  COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds)
add_dependencies(fuzzers seeds)
