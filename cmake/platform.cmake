# Stops early, with the cure, where the compiler cannot build freckle, and says what else it can.

set(oldest_GNU 12)
set(oldest_Clang 14)
set(oldest_AppleClang 15)
set(oldest ${oldest_${CMAKE_CXX_COMPILER_ID}})
if(MSVC OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest}")
  message(FATAL_ERROR
    "freckle needs GCC ${oldest_GNU}, Clang ${oldest_Clang} or Xcode ${oldest_AppleClang}, or a later "
    "one, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. "
    "Install one, name it in CXX, and delete ${CMAKE_BINARY_DIR}/CMakeCache.txt.")
endif()

if(CMAKE_OSX_ARCHITECTURES MATCHES ";")
  message(FATAL_ERROR "Each architecture has kernels of its own. Build one at a time, and join "
                      "the results with lipo.")
endif()

# Apple's compiler comes without OpenMP.
set(trainer_by_default ${PROJECT_IS_TOP_LEVEL})
if(trainer_by_default AND NOT DEFINED FRECKLE_TRAINER)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(NOT OpenMP_FOUND)
    set(trainer_by_default OFF)
    message(NOTICE "Leaving out freckle-train, which needs OpenMP. To have it, install libomp, and "
                   "add -DOpenMP_ROOT=ITS_FOLDER -DFRECKLE_TRAINER=ON.")
  endif()
endif()
