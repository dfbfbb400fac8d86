# shellcheck shell=bash
# What the scripts share: installing Debian packages, and building. Messages go to standard error,
# because ./run's standard output belongs to freckle.

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

say() { echo "$*" >&2; }

fail() {
  say "$*"
  exit 1
}

# packages_in GROUP...: one name a line.
packages_in() {
  local group
  for group; do
    sed -n "s/^$group  *//p" "$root/scripts/debian-packages.txt" | tr -s ' ' '\n'
  done
}

# as_root COMMAND...
as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_packages GROUP...
install_packages() {
  local wanted missing=() package
  mapfile -t wanted < <(packages_in "$@")
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian. If the build fails, install this system's equivalents of: ${wanted[*]}"
    return
  fi
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -Wf '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "Installing from Debian: ${missing[*]}"
  local apt=(as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=5
    -o DPkg::Lock::Timeout=300)
  # An unrelated repository may be out of reach. If Debian's is, the installation says so.
  "${apt[@]}" update >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null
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

# Not the first on the PATH, which may be one that cannot see Debian's NumPy.
python=${PYTHON:-/usr/bin/python3}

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
