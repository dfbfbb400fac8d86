# scripts/build-wheels names another platform's Python.
if(NOT Python_INCLUDE_DIRS)
  find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
endif()

# On Python's stable ABI, so that one build serves every version. SHARED: zig makes no Mac bundles.
add_library(freckle_python SHARED array_view.cpp module.cpp $<TARGET_OBJECTS:freckle_c>)
target_link_libraries(freckle_python PRIVATE freckle)
target_include_directories(freckle_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_compile_definitions(freckle_python PRIVATE Py_LIMITED_API=0x03090000)
# At exit, Python ends a daemon thread by unwinding it, which C++ handlers would turn into an abort.
target_compile_options(freckle_python PRIVATE -fno-exceptions)

set(package ${PROJECT_BINARY_DIR}/python/freckle)
set_target_properties(freckle_python PROPERTIES
  PREFIX "" OUTPUT_NAME _native SUFFIX .abi3.so DEFINE_SYMBOL FRECKLE_BUILDING_DLL
  LIBRARY_OUTPUT_DIRECTORY ${package} RUNTIME_OUTPUT_DIRECTORY ${package})
if(WIN32)
  set_target_properties(freckle_python PROPERTIES SUFFIX .pyd)
  target_link_libraries(freckle_python PRIVATE ${Python_LIBRARY_DIRS}/python3.lib)
elseif(APPLE)
  set_target_properties(freckle_python PROPERTIES BUILD_WITH_INSTALL_NAME_DIR ON INSTALL_NAME_DIR @rpath)
  target_link_options(freckle_python PRIVATE LINKER:-undefined,dynamic_lookup)
endif()
install(FILES $<TARGET_FILE:freckle_python> DESTINATION freckle COMPONENT python EXCLUDE_FROM_ALL)

# The build tree holds the whole package too: PYTHONPATH=build/python imports it.
foreach(file __init__.py __main__.py _face.py _tracker.py _types.py _native.pyi py.typed)
  configure_file(freckle/${file} ${package}/${file} COPYONLY)
endforeach()
