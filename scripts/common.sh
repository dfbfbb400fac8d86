# shellcheck shell=bash
# What the scripts share: installing packages, and building. Messages go to standard error, because
# ./run's standard output belongs to freckle. It keeps to bash 3.2, which is what macOS has.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

say() { echo "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

# Not the first on the PATH, which may be one that cannot see the system's NumPy.
python=${PYTHON:-/usr/bin/python3}
package_list=$root/scripts/debian-packages.txt
if [[ $OSTYPE == darwin* ]]; then
  python=${PYTHON:-$(command -v python3)}
  package_list=$root/scripts/homebrew-packages.txt
  export OpenMP_ROOT=${OpenMP_ROOT:-${HOMEBREW_PREFIX:-/opt/homebrew}/opt/libomp}
fi

# packages_in GROUP...: one name a line.
packages_in() {
  local group
  for group; do
    sed -n "s/^$group  *//p" "$package_list" | tr -s ' ' '\n'
  done
}

# as_root COMMAND...
as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages GROUP...
install_packages() {
  local wanted missing=() package
  wanted=$(packages_in "$@" | xargs)
  if [[ $OSTYPE == darwin* ]]; then
    say "The build needs Homebrew's packages: brew install $wanted"
    return
  elif ! command -v apt-get >/dev/null; then
    say "There is no apt here. If the build fails, install this system's equivalents of: $wanted"
    return
  fi
  for package in $wanted; do
    [[ $(dpkg-query -Wf '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "Installing with apt: ${missing[*]}"
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=5
    -o DPkg::Lock::Timeout=300)
  # An unrelated repository may be out of reach. If the system's is, the installation says so.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# conda_environment FOLDER MICROMAMBA_ARGUMENT...
conda_environment() {
  command -v micromamba >/dev/null || fail "This takes packages from conda-forge: install micromamba."
  micromamba create --quiet --yes --channel conda-forge --prefix "$@"
}

# One job a core, but no more than one for each 700 MB of free memory: a Pi has four cores and may
# have memory for one compiler.
job_count() {
  local jobs fit
  jobs=$(getconf _NPROCESSORS_ONLN)
  if [[ -r /proc/meminfo ]]; then
    fit=$(awk '/^MemAvailable:/ { print int($2 / 700000) }' /proc/meminfo)
    ((fit >= jobs)) || jobs=$((fit > 1 ? fit : 1))
  fi
  echo "$jobs"
}

jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}
export CMAKE_BUILD_PARALLEL_LEVEL=$jobs

# configure PRESET [CMAKE_OPTION...]. A build folder keeps the tools that it was made with.
configure() {
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi
  if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
  cmake -S "$root" --no-warn-unused-cli --preset "$@" \
    ${FRECKLE_DATA_DIR:+"-DFRECKLE_DATA_DIR=$FRECKLE_DATA_DIR"} >/dev/null
}

build_everything() {
  configure default "-DPython_EXECUTABLE=$python"
  cmake --build "$root/build"
}

# run_tests BUILD_FOLDER [CTEST_OPTION...]
run_tests() {
  # Tests share the cores, where OpenMP threads that spin would starve each other.
  OMP_WAIT_POLICY=passive \
    ctest --output-on-failure --no-tests=error --parallel "$jobs" --timeout 900 --test-dir "$@"
}
