# shellcheck shell=bash
# What building the wheels and testing them share. FRECKLE_WHEEL_TOOLS moves the folder that keeps
# the tools and zig's cache.
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# By the wheel's platform tag, which promises the same oldest system.
# shellcheck disable=SC2034
declare -A zig_targets=(
  [manylinux2014_x86_64]=x86_64-linux-gnu.2.17
  [manylinux2014_aarch64]=aarch64-linux-gnu.2.17
  [win_amd64]=x86_64-windows-gnu
  [macosx_11_0_arm64]=aarch64-macos.11.0
  [macosx_11_0_x86_64]=x86_64-macos.11.0
)

wheel_tools=${FRECKLE_WHEEL_TOOLS:-$root/build-wheels/tools}

# wheel_tool NAME MICROMAMBA_ARGUMENT...: an environment in $wheel_tools, made once.
wheel_tool() {
  local folder=$wheel_tools/$1
  shift
  [[ -f $folder/made-from && $(<"$folder/made-from") == "$*" ]] && return
  rm -rf "$folder" # micromamba refuses what a failed attempt leaves.
  # Another platform's packages ask which version of it this is.
  CONDA_OVERRIDE_OSX=11 CONDA_OVERRIDE_WIN=10 conda_environment "$folder" "$@" ||
    fail "micromamba could not install: $*"
  echo "$*" >"$folder/made-from"
}

use_zig() {
  install_packages wheels
  wheel_tool zig zig=0.15.2 python=3.13 pip numpy 'scikit-build-core>=1'
  wheel_tool json --no-deps nlohmann_json # Alone, so that no header of this machine's is in reach.
  export PATH=$wheel_tools/zig/bin:$PATH CMAKE_GENERATOR=Ninja
  export ZIG_GLOBAL_CACHE_DIR=$wheel_tools/zig-cache ZIG_LOCAL_CACHE_DIR=$wheel_tools/zig-cache
}
