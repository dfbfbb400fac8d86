find_package(OpenCV REQUIRED COMPONENTS core imgproc)

add_library(freckle_train_paper STATIC
  baselines.cpp cell_recipe.cpp cells.cpp kaggle_split.cpp paper.cpp results.cpp time_estimate.cpp)
freckle_embed(freckle_train_paper ${PROJECT_SOURCE_DIR}/models/paper-small.toml paper_recipe)
target_link_libraries(freckle_train_paper
  PUBLIC freckle_train_report
  PRIVATE freckle_opencv_image opencv_imgproc fmt::fmt tomlplusplus::tomlplusplus)
