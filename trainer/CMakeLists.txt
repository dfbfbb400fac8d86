# freckle-train and the libraries behind it.

find_package(fmt REQUIRED)

add_subdirectory(data)
add_subdirectory(evaluation)
add_subdirectory(report)

find_package(CLI11 REQUIRED)
add_executable(freckle-train commands.cpp)
target_link_libraries(freckle-train PRIVATE freckle_train_report CLI11::CLI11 fmt::fmt)
# Parsing arguments takes no time, and optimising CLI11 takes a lot.
target_compile_options(freckle-train PRIVATE -O0)
