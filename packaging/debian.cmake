# The Debian packages. Only a static build makes them: it alone runs on more than one release.
install(FILES freckle.service DESTINATION lib/systemd/system)

# The libraries inside the program bring their terms along.
file(STRINGS ${PROJECT_SOURCE_DIR}/scripts/debian-packages.txt lines REGEX "^headless ")
string(REGEX MATCHALL "[^ ;]+-dev" packages "${lines}")
foreach(package ${packages})
  install(FILES ${CMAKE_FIND_ROOT_PATH}/usr/share/doc/${package}/copyright
          DESTINATION share/doc/freckle/third-party RENAME ${package})
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_SOURCE_DIR}/dist)
set(CPACK_PACKAGE_CONTACT "The freckle authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_COMPONENTS_ALL program library)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libgcc-s1, libstdc++6 (>= 12)")

set(notice "The code is under the MIT licence; the default model's weights are under CC BY 4.0.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME freckle)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The freckle command, without a window.\n${notice}")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libfreckle-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The C++ and C libraries, with their headers.\n${notice}")
# CPack then has dpkg run ldconfig.
set(CPACK_DEBIAN_LIBRARY_PACKAGE_GENERATE_SHLIBS ON)
include(CPack)
