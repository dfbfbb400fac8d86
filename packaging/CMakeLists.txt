# What `cmake --install` installs, and the Debian packages that `cpack` makes of it: the component
# "program" becomes freckle, and "library" becomes libfreckle-dev.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME library)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/freckle)
install(TARGETS freckle freckle_c EXPORT freckle INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/runtime/include/ TYPE INCLUDE)
# The runtime depends on nothing, so its exported targets are its whole configuration.
install(EXPORT freckle NAMESPACE freckle:: FILE freckleConfig.cmake DESTINATION ${config_dir})
write_basic_package_version_file(freckleConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/freckleConfigVersion.cmake DESTINATION ${config_dir})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
foreach(pc_name freckle freckle_c)
  configure_file(freckle.pc.in ${pc_name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

function(install_terms package)
  set(folder share/doc/${package})
  install(FILES TERMS DESTINATION ${folder} RENAME copyright)
  install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${folder})
  install(FILES ${PROJECT_SOURCE_DIR}/models/LICENSE DESTINATION ${folder}/models)
endfunction()
install_terms(libfreckle-dev)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
if(FRECKLE_TRAINER)
  install(TARGETS freckle-train)
endif()
if(FRECKLE_APP)
  install(TARGETS freckle_app)
  install_terms(freckle)
endif()

if(FRECKLE_STATIC)
  include(debian.cmake)
endif()
