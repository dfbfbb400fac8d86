if(FRECKLE_HEADLESS)
  return()
endif()

freckle_test(adapters_test SOURCES opencv_image_test.cpp LIBRARIES freckle_opencv_image)
if(TARGET freckle_dlib)
  target_sources(adapters_test PRIVATE dlib_test.cpp)
  target_link_libraries(adapters_test PRIVATE freckle_dlib freckle_portrait)
endif()
