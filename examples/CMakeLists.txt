# A project of its own, as yours would be. It uses an installed freckle, or else builds the one in
# a git repository: -DFRECKLE_REPOSITORY=URL -DFRECKLE_REVISION=main.
cmake_minimum_required(VERSION 3.22)
project(freckle_examples LANGUAGES C CXX)

if(FRECKLE_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(freckle GIT_REPOSITORY ${FRECKLE_REPOSITORY} GIT_TAG ${FRECKLE_REVISION})
  FetchContent_MakeAvailable(freckle)
else()
  find_package(freckle 0.1 REQUIRED)
endif()

add_executable(track_cpp track.cpp)
target_link_libraries(track_cpp PRIVATE freckle::freckle)

add_executable(track_c track.c)
target_link_libraries(track_c PRIVATE freckle::c)
