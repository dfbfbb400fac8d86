# It loads kernel modules, so ctest runs it only inside a virtual machine. With the headless
# build's video reader, it needs few libraries there.
add_executable(vivid_test vivid_test.cpp ${PROJECT_SOURCE_DIR}/io/video/video_headless.cpp)
target_link_libraries(vivid_test PRIVATE freckle_sources GTest::gmock GTest::gtest_main)
target_compile_options(vivid_test PRIVATE -O0)
target_link_options(vivid_test PRIVATE LINKER:--as-needed)
set_target_properties(vivid_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME Vivid.InVirtualMachine
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run_in_qemu.sh $<TARGET_FILE:vivid_test>
                 ${CMAKE_CURRENT_BINARY_DIR}/machine)
set_tests_properties(Vivid.InVirtualMachine PROPERTIES LABELS full)
