# Small targets that the app, the trainer and the benchmarks share.

add_library(freckle_adapters STATIC orientation.cpp)
target_include_directories(freckle_adapters PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(freckle_adapters PUBLIC freckle::freckle)

find_package(JPEG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)
add_library(freckle_jpeg STATIC jpeg.cpp)
target_link_libraries(freckle_jpeg PUBLIC freckle_adapters PRIVATE JPEG::JPEG PkgConfig::EXIF)

add_library(freckle_image_file STATIC image_file.cpp)
target_link_libraries(freckle_image_file PUBLIC freckle_adapters PRIVATE freckle_jpeg)

if(FRECKLE_HEADLESS)
  target_sources(freckle_image_file PRIVATE other_formats_headless.cpp)
  return()
endif()

find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs)
add_library(freckle_opencv_image INTERFACE)
target_link_libraries(freckle_opencv_image INTERFACE freckle_adapters opencv_core)

target_sources(freckle_image_file PRIVATE other_formats_opencv.cpp)
target_link_libraries(freckle_image_file PRIVATE freckle_opencv_image opencv_imgproc
                                                 opencv_imgcodecs)

find_package(dlib QUIET)
if(dlib_FOUND)
  add_library(freckle_dlib STATIC dlib.cpp)
  target_link_libraries(freckle_dlib PUBLIC freckle_adapters
                                     PRIVATE freckle_opencv_image opencv_imgproc dlib::dlib)
  # Unoptimised, the detector takes seconds for a frame.
  target_compile_options(freckle_dlib PRIVATE $<$<CONFIG:Debug>:-O2>)
endif()
