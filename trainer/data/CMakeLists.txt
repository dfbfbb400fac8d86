find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(freckle_train_data STATIC
  csv.cpp csv_labels.cpp face_set.cpp labels.cpp points.cpp pts_labels.cpp split.cpp
  text.cpp xml_labels.cpp)
target_link_libraries(freckle_train_data
  PUBLIC freckle_images freckle_os freckle_internal
  PRIVATE freckle_image_file fmt::fmt pugixml::pugixml PkgConfig::ZIP ${CSV_LIBRARY})
