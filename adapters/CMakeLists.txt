# Other libraries' types in freckle's terms. The headless build has none of these libraries.
if(FRECKLE_HEADLESS)
  return()
endif()

find_package(OpenCV REQUIRED COMPONENTS core imgproc)
add_library(freckle_opencv_image INTERFACE)
target_include_directories(freckle_opencv_image INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(freckle_opencv_image INTERFACE freckle::freckle opencv_core)

find_package(dlib QUIET)
if(dlib_FOUND)
  add_library(freckle_dlib STATIC dlib.cpp)
  target_link_libraries(freckle_dlib PUBLIC freckle::freckle
                                     PRIVATE freckle_opencv_image opencv_imgproc dlib::dlib)
  # Unoptimised, the detector takes seconds for a frame.
  target_compile_options(freckle_dlib PRIVATE $<$<CONFIG:Debug>:-O2>)
endif()
