#!/usr/bin/env bash
# Runs the job queue under ThreadSanitizer, and a random walk through the window under AddressSanitizer and
# UndefinedBehaviorSanitizer.
#   scripts/sanitize.sh [STEPS [SEED]]     10000 steps by default
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_missing "${build_packages[@]}" "${test_packages[@]}" "clang-19: compiles with the sanitizers" \
    "libclang-rt-19-dev: the sanitizers themselves"
cmake --preset threads >/dev/null
cmake --build build/threads --target tst_queue
# ThreadSanitizer cannot start where the kernel randomizes addresses widely.
setarch -R build/threads/bin/tst_queue

cmake --preset sanitize >/dev/null
cmake --build build/sanitize --target tst_walk
steps=${1:-10000}
# Qt Test ends a test after five minutes, which a long walk exceeds: a step takes about 50 ms.
export QTEST_FUNCTION_TIMEOUT=$((300000 + 200 * steps))
QT_QPA_PLATFORM=offscreen TEXELBENCH_WALK_STEPS=$steps TEXELBENCH_WALK_SEED=${2:-1} build/sanitize/bin/tst_walk RandomWalk
