find_package(Threads REQUIRED)
freckle_test(interfaces_test LABEL runtime SOURCES c_api_test.cpp threads_test.cpp
             LIBRARIES freckle freckle_c Threads::Threads)

if(FRECKLE_PYTHON AND FRECKLE_MODEL)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME Python COMMAND Python::Interpreter -B -m pytest -q -p no:cacheprovider
                               ${CMAKE_CURRENT_SOURCE_DIR})
  set(portrait ${CMAKE_CURRENT_BINARY_DIR}/portrait.bgr)
  set_tests_properties(Python PROPERTIES FIXTURES_REQUIRED portrait ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;FRECKLE_MODEL=${FRECKLE_MODEL};FRECKLE_PORTRAIT=${portrait}")

  # Raw pixels, so that the wheels' tests need no decoder under Wine or emulation.
  add_test(NAME PythonPortrait
           COMMAND ffmpeg -v error -nostdin -y -i ${PROJECT_SOURCE_DIR}/io/demo/eileen_collins.jpg
                   -s 512x512 -pix_fmt bgr24 -f rawvideo ${portrait})
  set_tests_properties(PythonPortrait PROPERTIES FIXTURES_SETUP portrait)
endif()
