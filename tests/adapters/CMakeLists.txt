if(TARGET freckle_dlib)
  freckle_test(dlib_test SOURCES dlib_test.cpp LIBRARIES freckle_dlib freckle_portrait)
endif()
