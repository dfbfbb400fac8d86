find_package(JPEG REQUIRED)
freckle_test(adapters_test SOURCES jpeg_file_test.cpp LIBRARIES freckle_image_file JPEG::JPEG)

if(NOT FRECKLE_HEADLESS)
  find_package(OpenCV REQUIRED COMPONENTS core imgcodecs)
  target_sources(adapters_test PRIVATE opencv_test.cpp)
  target_link_libraries(adapters_test PRIVATE freckle_opencv_image opencv_imgcodecs)
endif()

if(TARGET freckle_dlib)
  target_sources(adapters_test PRIVATE dlib_test.cpp)
  target_link_libraries(adapters_test PRIVATE freckle_dlib freckle_portrait)
endif()
