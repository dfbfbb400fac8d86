freckle_test(cameras_test SOURCES portrait_test.cpp supervised_test.cpp y4m_test.cpp
             LIBRARIES freckle_cameras)

if(NOT FRECKLE_HEADLESS)
  target_sources(cameras_test PRIVATE video_test.cpp)

  # On Linux too, where the app does not use it.
  find_package(OpenCV REQUIRED COMPONENTS core videoio)
  freckle_test(opencv_camera_test
               SOURCES opencv_camera_test.cpp ${PROJECT_SOURCE_DIR}/cameras/opencv_camera.cpp
               LIBRARIES freckle_adapters opencv_videoio)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_package(JPEG REQUIRED)
  target_sources(cameras_test PRIVATE pi_camera_test.cpp v4l2_test.cpp)
  target_link_libraries(cameras_test PRIVATE JPEG::JPEG)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_subdirectory(vivid)
  endif()
endif()
