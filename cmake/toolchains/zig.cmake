# Cross-compiles for ZIG_TARGET, such as aarch64-macos.11.0. zig brings each system's C library, and
# links libc++ statically. The archiver and the other tools are LLVM's.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET)
string(REGEX MATCH "^([a-z0-9_]+)-([a-z]+)" matched ${ZIG_TARGET})
set(CMAKE_SYSTEM_PROCESSOR ${CMAKE_MATCH_1})
set(name_of_linux Linux)
set(name_of_windows Windows)
set(name_of_macos Darwin)
set(CMAKE_SYSTEM_NAME ${name_of_${CMAKE_MATCH_2}})

set(CMAKE_C_COMPILER zig cc -target ${ZIG_TARGET})
set(CMAKE_CXX_COMPILER zig c++ -target ${ZIG_TARGET})
# zig builds libc++ anew for each way of optimising, so CMake's own probes must use this one too.
set(CMAKE_C_FLAGS_INIT "-O3 -s")
set(CMAKE_CXX_FLAGS_INIT "-O3 -s -fno-sanitize=undefined") # zig adds that to any file at -O0.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

# zig names every feature of the CPU to Clang, so nothing is implied, and it has its own -march.
set(FRECKLE_MORE_AVX512_FLAGS -mevex512)
set(FRECKLE_NEON_DOT_FLAG -mcpu=baseline+dotprod CACHE STRING "")
