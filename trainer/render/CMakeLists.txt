find_package(nlohmann_json REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs)

add_library(freckle_train_render STATIC
  brows.cpp canvas.cpp chart.cpp clothes.cpp complexion.cpp eyes.cpp face.cpp glasses.cpp hair.cpp
  hands.cpp head.cpp head_fit.cpp labels.cpp light.cpp mask.cpp mesh.cpp photography.cpp render.cpp
  samples.cpp scenery.cpp sheet.cpp skin.cpp skull.cpp subject.cpp)
target_link_libraries(freckle_train_render
  PUBLIC freckle_train_data
  PRIVATE freckle_train_maths fmt::fmt nlohmann_json::nlohmann_json opencv_core opencv_imgproc
          opencv_imgcodecs)
