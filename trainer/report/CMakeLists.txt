find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs)

add_library(freckle_train_report STATIC
  chart.cpp fit_report.cpp markup.cpp pictures.cpp robustness.cpp)
target_link_libraries(freckle_train_report
  PUBLIC freckle_train freckle_train_evaluation
  PRIVATE fmt::fmt opencv_core opencv_imgproc opencv_imgcodecs)
