find_package(OpenCV REQUIRED COMPONENTS core imgproc imgcodecs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(AVUTIL REQUIRED IMPORTED_TARGET libavutil)

add_library(freckle_train_report STATIC
  chart.cpp fit_report.cpp markup.cpp pictures.cpp robustness.cpp verdict.cpp)
target_link_libraries(freckle_train_report
  PUBLIC freckle_train freckle_train_evaluation
  PRIVATE fmt::fmt opencv_core opencv_imgproc opencv_imgcodecs PkgConfig::AVUTIL)
