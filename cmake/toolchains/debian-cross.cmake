# Cross-compiles with Debian's g++ for ${triplet}, against the libraries that scripts/fetch-sysroot
# unpacks for ${architecture}. The C and C++ runtimes come with the compiler.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${triplet}-g++)
set(CMAKE_LIBRARY_ARCHITECTURE ${triplet})
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR} -L /usr/${triplet})
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE ${architecture})

cmake_path(SET sysroot NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../../build-sysroots/${architecture})
set(CMAKE_FIND_ROOT_PATH ${sysroot})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${sysroot})
set(ENV{PKG_CONFIG_LIBDIR} ${sysroot}/usr/lib/${triplet}/pkgconfig:${sysroot}/usr/share/pkgconfig)

# -Wno-psabi: notes on how GCC 7 passed arguments.
string(APPEND CMAKE_CXX_FLAGS_INIT " -Wno-psabi -isystem \"${sysroot}/usr/include/${triplet}\"")
