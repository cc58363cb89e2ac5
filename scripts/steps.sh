# shellcheck shell=bash
# For .ci/run and scripts/test_everything, which source it from the repository's root.

export CI=true
# The platforms' builds have most of their host code and tests in common.
export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
export CCACHE_DIR=$PWD/build/ccache CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=true

step() { printf '\n==== %s (at %d s)\n' "$*" "$SECONDS"; "$@"; }

# One step may use the processor time that the others leave idle. Its output waits for finish_idle_step.
start_idle_step() {
  mkdir -p build
  idle_step=$*
  set -m # a process group of its own, so that a failure of another step can end it
  nice -n 19 "$@" </dev/null >build/idle_step.txt 2>&1 &
  set +m
  idle_process=$!
  trap 'kill -- "-$idle_process" 2>/dev/null || true' EXIT
}

finish_idle_step() {
  local status=0
  wait "$idle_process" || status=$?
  trap - EXIT
  printf '\n==== %s (ended by %d s)\n' "$idle_step" "$SECONDS"
  cat build/idle_step.txt
  return "$status"
}
