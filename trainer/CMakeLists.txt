# freckle-train and the libraries behind it.

find_package(fmt REQUIRED)

add_subdirectory(data)
