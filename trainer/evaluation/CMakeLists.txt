find_package(nlohmann_json REQUIRED)

add_library(freckle_train_evaluation STATIC
  bootstrap.cpp checks.cpp evaluation.cpp evaluation_text.cpp measures.cpp outcomes.cpp scores.cpp
  searches.cpp submission.cpp)
target_link_libraries(freckle_train_evaluation
  PUBLIC freckle_train_data
  PRIVATE freckle_sources OpenMP::OpenMP_CXX fmt::fmt nlohmann_json::nlohmann_json)

if(TARGET freckle_dlib)
  target_link_libraries(freckle_train_evaluation PRIVATE freckle_dlib)
  set_source_files_properties(searches.cpp PROPERTIES COMPILE_DEFINITIONS FRECKLE_WITH_DLIB)
endif()
