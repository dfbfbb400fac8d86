find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip)
find_library(CSV_LIBRARY csv REQUIRED)

add_library(freckle_train_data STATIC
  coco_labels.cpp csv.cpp csv_labels.cpp face_set.cpp label_checks.cpp labels.cpp part_names.cpp
  photographs.cpp place.cpp points.cpp pts_labels.cpp second_opinion.cpp split.cpp text.cpp words.cpp
  xml_labels.cpp)
target_link_libraries(freckle_train_data
  PUBLIC freckle_images freckle_os freckle_internal
  PRIVATE freckle_image_file fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
          pugixml::pugixml PkgConfig::ZIP ${CSV_LIBRARY})
set_source_files_properties(second_opinion.cpp PROPERTIES COMPILE_DEFINITIONS
  "FRECKLE_HAS_MODEL=$<BOOL:${FRECKLE_MODEL}>")
