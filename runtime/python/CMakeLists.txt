find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

# NO_EXTRAS: link-time optimisation gains nothing for a thin layer over a compiled library.
pybind11_add_module(freckle_python NO_EXTRAS module.cpp)
target_link_libraries(freckle_python PRIVATE freckle)
target_compile_definitions(freckle_python PRIVATE FRECKLE_VERSION="${PROJECT_VERSION}")

# The build tree holds the whole package too: PYTHONPATH=build/python imports it.
set(package ${PROJECT_BINARY_DIR}/python/freckle)
set_target_properties(freckle_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package})
foreach(file __init__.py _native.pyi py.typed)
  configure_file(freckle/${file} ${package}/${file} COPYONLY)
endforeach()

install(TARGETS freckle_python DESTINATION freckle COMPONENT python EXCLUDE_FROM_ALL)
