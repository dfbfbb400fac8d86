# A project of its own, which pi_estimate.py cross-compiles.
cmake_minimum_required(VERSION 3.22)
project(replay LANGUAGES CXX)
set(CMAKE_BUILD_TYPE Release)

add_subdirectory(../.. freckle EXCLUDE_FROM_ALL)
add_executable(replay replay.cpp)
target_link_libraries(replay PRIVATE freckle::freckle -static)
