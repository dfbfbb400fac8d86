find_package(Threads REQUIRED)
freckle_test(interfaces_test LABEL runtime SOURCES c_api_test.cpp threads_test.cpp
             LIBRARIES freckle freckle_c Threads::Threads)

if(FRECKLE_PYTHON AND FRECKLE_MODEL)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME Python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
                               ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Python PROPERTIES ENVIRONMENT
                       "PYTHONPATH=${PROJECT_BINARY_DIR}/python;FRECKLE_MODEL=${FRECKLE_MODEL}")
endif()
