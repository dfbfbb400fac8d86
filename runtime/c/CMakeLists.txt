# Shared, with the runtime inside, so that other languages have one file to load.
add_library(freckle_c SHARED alignment.cpp c_api.cpp conversions.cpp)
add_library(freckle::c ALIAS freckle_c)
target_link_libraries(freckle_c PRIVATE freckle)
target_include_directories(freckle_c INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/runtime/include>)
target_compile_definitions(freckle_c PRIVATE FRECKLE_VERSION="${PROJECT_VERSION}")
set_target_properties(freckle_c PROPERTIES EXPORT_NAME c DEFINE_SYMBOL FRECKLE_BUILDING_DLL
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
