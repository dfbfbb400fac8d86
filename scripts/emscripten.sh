# shellcheck shell=bash
# Emscripten, for scripts that have read common.sh. Debian's is too old, so it is conda-forge's.

# Installs it into the user's cache, once, and puts it and a current Node on the PATH.
use_emscripten() {
  local version=4.0.9
  tools=${XDG_CACHE_HOME:-$HOME/.cache}/freckle/emscripten-$version
  if [[ ! -f $tools/installed ]]; then
    say "Installing Emscripten in $tools. Its first build takes a few minutes."
    rm -rf "$tools"
    conda_environment "$tools" "emscripten=$version" "nodejs>=24" nlohmann_json >&2
    touch "$tools/installed"
  fi
  export PATH=$tools/bin:$PATH EMSCRIPTEN=$tools/lib/emscripten-$version
}

# configure_web [CMAKE_OPTION...]
configure_web() {
  # Linking above -O1 runs wasm-opt, and the one that comes with this Emscripten is too old for it.
  configure web "-Dnlohmann_json_DIR=$tools/share/cmake/nlohmann_json" \
    -DCMAKE_EXE_LINKER_FLAGS_RELEASE="-O1 -Wl,--strip-all -Wno-version-check" "$@"
}
