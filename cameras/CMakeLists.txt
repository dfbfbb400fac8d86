add_library(freckle_portrait STATIC portrait.cpp)
target_link_libraries(freckle_portrait PUBLIC freckle_adapters PRIVATE freckle_jpeg)
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
freckle_embed(freckle_portrait demo/eileen_collins.jpg portrait)

# Apart, so that a fuzzer needs nothing else.
add_library(freckle_y4m STATIC y4m.cpp yuv.cpp)
target_link_libraries(freckle_y4m PUBLIC freckle_adapters)

find_package(Threads REQUIRED)
add_library(freckle_cameras STATIC demo.cpp open.cpp supervised.cpp y4m_source.cpp)
target_link_libraries(freckle_cameras PUBLIC freckle_y4m freckle_portrait
                                      PRIVATE freckle_jpeg Threads::Threads)

if(FRECKLE_HEADLESS)
  target_sources(freckle_cameras PRIVATE video_headless.cpp)
else()
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)
  target_sources(freckle_cameras PRIVATE ffmpeg/demuxer.cpp ffmpeg/picture.cpp ffmpeg/video.cpp)
  target_link_libraries(freckle_cameras PRIVATE PkgConfig::FFMPEG)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(freckle_cameras PRIVATE linux/cameras.cpp linux/child_process.cpp
                                         linux/pi_camera.cpp linux/v4l2_camera.cpp
                                         linux/v4l2_format.cpp linux/v4l2_node.cpp)
else()
  find_package(OpenCV REQUIRED COMPONENTS core videoio)
  target_sources(freckle_cameras PRIVATE opencv_camera.cpp)
  target_link_libraries(freckle_cameras PRIVATE opencv_videoio)
endif()
