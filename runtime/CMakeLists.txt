add_library(freckle src/image.cpp src/keypoints.cpp)
add_library(freckle::freckle ALIAS freckle)
target_include_directories(freckle PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_features(freckle PUBLIC cxx_std_20)
