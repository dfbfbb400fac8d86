# shellcheck shell=bash
# What .ci/run and .ci/full share. A step is a function named step_NAME, which builds what it needs,
# so that it can run alone.
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"
cd "$root" || exit

# Labelled faces and clips. The tests that need them skip where there are none.
if [[ -z ${FRECKLE_DATA_DIR+set} && -d ../shared/data ]]; then
  FRECKLE_DATA_DIR=$(realpath ../shared/data)
  export FRECKLE_DATA_DIR
fi

# run_steps NAME...: runs them all, even after a failure, and ends with a summary.
run_steps() {
  local name status summary=() failures=0
  for name; do
    declare -F "step_$name" >/dev/null ||
      fail "The steps are: $(compgen -A function step_ | sed 's/^step_//' | xargs)"
  done
  for name; do
    echo "==== $name"
    scratch=$(mktemp -d)
    TIMEFORMAT="==== $name took %0R s, and %0U + %0S s of CPU"
    # Not under `if` or `||`, which would switch off -e inside the step.
    set +e
    time (
      set -e
      "step_$name"
    ) </dev/null
    status=$?
    set -e
    rm -rf --one-file-system "$scratch"
    if ((status == 0)); then
      summary+=("ok      $name")
    else
      summary+=("FAILED  $name")
      failures=$((failures + 1))
    fi
  done
  printf '%s\n' "${summary[@]}"
  ((failures == 0))
}

# configure_preset PRESET [CMAKE_OPTION...]: without the data, which only the main build has time for.
configure_preset() {
  case $1 in
    arm64) scripts/fetch-sysroot arm64 build-sysroots/arm64 ;;
    armhf | raspbian) scripts/fetch-sysroot armhf build-sysroots/armhf ;;
  esac
  FRECKLE_DATA_DIR='' configure "$@"
}

# build_preset PRESET TARGET...
build_preset() {
  configure_preset "$1"
  cmake --build "build-$1" --target "${@:2}"
}

# sanitize FOLDER...: builds those folders' tests with ASan and UBSan, and runs them.
sanitize() {
  build_preset asan "${@/%//all}"
  export LSAN_OPTIONS="suppressions='$root/.ci/foreign-leaks.txt':print_suppressions=0"
  local folder
  for folder in "${@:?}"; do run_tests "build-asan/$folder" --label-exclude full; done
}

# parse_with COMPILER [OPTION...] <COMPILATION_DATABASE: checks that each file would compile.
parse_with() {
  jq -r --arg compiler "$(printf '%q ' "$@")" \
    'unique_by(.file)[].command | sub("^[^ ]+"; $compiler + "-fsyntax-only")' >"$scratch/commands"
  xargs -d '\n' -n 1 -P "$jobs" bash -c <"$scratch/commands"
  echo "$(wc -l <"$scratch/commands") files compile"
}

# clip FFMPEG_FORMAT: two seconds of the demo portrait, drifting, in 640x480 grey.
clip() {
  ffmpeg -v error -nostdin -framerate 30 -loop 1 -i io/demo/eileen_collins.jpg -frames:v 60 \
    -vf 'scale=800:800,crop=640:480:2*n:n/2' -pix_fmt gray -f "$1" -
}

# expect_tracking COMMAND...: an example must follow one face to the clip's last frame.
expect_tracking() {
  clip rawvideo | "$@" >"$scratch/noses"
  grep '^frame 59: face 1 ' "$scratch/noses"
}

# build_examples FOLDER [CMAKE_OPTION...]: builds them as a project of their own, and runs them.
build_examples() {
  cmake -S examples -B "$@" -G Ninja >/dev/null
  cmake --build "$1"
  expect_tracking "$1/track_cpp"
  expect_tracking "$1/track_c"
}

# fuzz_all LIBFUZZER_OPTION...: an input that fails is kept in build-asan/.
fuzz_all() {
  build_preset asan fuzzers
  printf '%s\n' model labels y4m | xargs -P "$jobs" -I NAME tests/fuzz/run NAME "$@"
}
