# shellcheck shell=bash
# The steps of .ci/full that check the wheels. Those for macOS cannot run here, so are only read.
# shellcheck source=../scripts/wheels.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/wheels.sh"
: "${scratch=}" "${python=}" # steps.sh sets them.

# wheel PLATFORM
wheel() { ls "$root"/dist/freckle_face-*-"$1".whl; }

# none_but PATTERN WHAT: every line of standard input must match.
none_but() {
  if grep -Ev "$1" >&2; then fail "That $2 is not allowed."; fi
}

# The next three check that a library asks no more of a system than its tag promises, and print the
# names that it exports.
read_manylinux2014() {
  llvm-objdump --private-headers "$1" >"$scratch/headers"
  grep NEEDED "$scratch/headers" | none_but ' (lib(c|m|dl|pthread)|ld-linux.*)\.so' library
  grep -o 'GLIBC_.*' "$scratch/headers" | none_but '_2\.([0-9]|1[0-7])(\.|$)' version
  llvm-nm --dynamic --defined-only --format=just-symbols "$1"
}

read_win() {
  llvm-readobj --coff-imports "$1" | grep 'Name:' | none_but ' (api-ms-win-|KERNEL32|python3\.dll)' library
  llvm-readobj --coff-exports "$1" | sed -n 's/^ *Name: \(.\)/\1/p'
}

read_macosx() {
  llvm-objdump --macho --private-headers "$1" >"$scratch/headers"
  grep minos "$scratch/headers" | none_but ' 11\.0$' version
  grep -A 2 LC_LOAD_DYLIB "$scratch/headers" | grep name | none_but /libSystem library
  if grep -q ARM64 "$scratch/headers"; then
    grep -q LC_CODE_SIGNATURE "$scratch/headers" || fail "Apple silicon loads only signed code."
  fi
  # The linker adds these two to every library.
  llvm-nm --extern-only --defined-only --format=just-symbols "$1" | sed 's/^_//' |
    grep -Evx '__dso_handle|_mh_dylib_header'
}

step_wheels() {
  scripts/build-wheels
  local platform files library
  for platform in "${!zig_targets[@]}"; do
    files=$scratch/$platform
    "$python" -m zipfile --extract "$(wheel "$platform")" "$files"
    ls "$files"/*.dist-info/licenses/{LICENSE,models/LICENSE} "$files/freckle/py.typed" >/dev/null
    library=$(ls "$files"/freckle/_native.*[od])
    llvm-readobj --file-headers "$library" | grep "^Arch: ${zig_targets[$platform]%%-*}$"
    "read_${platform%%_*}" "$library" >"$scratch/exports"
    grep -qx PyInit__native "$scratch/exports"
    # A process shares one operator new and delete, so libc++ always exports them.
    none_but '^(PyInit__native$|freckle_|_Z(n[wa]|d[la]))' export <"$scratch/exports"
    "$python" -c 'import sys; model, library = (open(f, "rb").read() for f in sys.argv[1:])
assert model in library' models/default.frk "$library"
  done
}

# try_wheel PLATFORM PYTHON_COMMAND...: installs it with that Python's own pip, and tests it.
try_wheel() {
  local platform=$1 site="$scratch/paquets installés"
  shift
  scripts/build-wheels "$platform"
  rm -rf "$site"
  "$@" -m pip install --quiet --no-index --no-deps --no-compile --root-user-action=ignore \
    --target "$site" "$(wheel "$platform")"

  ctest --test-dir build/tests/interfaces --tests-regex PythonPortrait --no-tests=error --quiet
  export PYTHONPATH=$site FRECKLE_MODEL=$root/models/default.frk
  export FRECKLE_PORTRAIT=$root/build/tests/interfaces/portrait.bgr
  "$@" -B -m pytest -q -W error -p no:cacheprovider tests/interfaces

  clip rawvideo >"$scratch/clip"
  PYTHONPATH=build/python "$python" .ci/track_clip.py "$scratch/clip" >"$scratch/native.jsonl"
  "$@" .ci/track_clip.py "$scratch/clip" >"$scratch/wheel.jsonl"
  unset PYTHONPATH
  "$python" .ci/compare_tracks.py "$scratch/native.jsonl" "$scratch/wheel.jsonl"
}

build_python() {
  configure default "-DPython_EXECUTABLE=$python"
  cmake --build build --target freckle_python
}

step_linux_wheel() {
  build_python
  wheel_tool oldest python=3.9 pip numpy pytest
  wheel_tool newest python pip numpy pytest
  try_wheel manylinux2014_x86_64 "$wheel_tools/oldest/bin/python"
  try_wheel manylinux2014_x86_64 "$wheel_tools/newest/bin/python"
}

step_arm_wheel() {
  build_python
  wheel_tool arm --platform linux-aarch64 python pip numpy pytest
  # The tests start other Pythons, which need the emulator too.
  printf '#!/bin/sh\nexec qemu-aarch64 -L /usr/aarch64-linux-gnu -cpu cortex-a76 %q "$@"\n' \
    "$wheel_tools/arm/bin/python" >"$scratch/python"
  chmod +x "$scratch/python"
  FRECKLE_PYTHON=$scratch/python try_wheel manylinux2014_aarch64 "$scratch/python"
}

use_wine() {
  export LC_ALL=C.UTF-8 # Wine reads file names by the locale.
  export WINEPREFIX=$wheel_tools/wine WINEDEBUG=-all
  trap 'wineserver --wait' EXIT
  wine winecfg -v win10
}

# Under Wine, Python cannot start with a plain file as a standard stream.
windows_python() { : | wine "$wheel_tools/windows/python.exe" "$@" 2> >(cat >&2) | cat; }

step_windows_wheel() {
  build_python
  wheel_tool windows --platform win-64 python pip numpy pytest
  use_wine
  export WINEPATH=$wheel_tools/windows/Library/bin
  # Wine 8 lacks parts of these two. This Python brings its own ucrtbase, and does without WMI.
  export WINEDLLOVERRIDES='ucrtbase=n,b;wbemprox='
  try_wheel win_amd64 windows_python
}

step_windows_dll() {
  local build=$root/build-wheels/windows-dll
  use_zig
  use_wine
  cmake -B "$build" --toolchain "$root/cmake/toolchains/zig.cmake" \
    "-DZIG_TARGET=${zig_targets[win_amd64]}" -DFRECKLE_APP=OFF -DFRECKLE_TRAINER=OFF \
    "-Dnlohmann_json_DIR=$wheel_tools/json/share/cmake/nlohmann_json" >/dev/null
  cmake --build "$build" --target interfaces_test
  WINEPATH=$build/bin wine "$build/tests/runtime/interfaces_test.exe" --gtest_brief=1
}
