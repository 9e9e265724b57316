#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. Arguments go to ctest, as in: scripts/test.sh -R Validation
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

install_missing "${build_packages[@]}" "${test_packages[@]}"
offer_cuda
build all
if [[ -n ${TEXELBENCH_TEST_FILES:-} ]]; then
    TEXELBENCH_TEST_FILES=$(realpath "$TEXELBENCH_TEST_FILES")
fi
exec ctest --test-dir "$build" --output-on-failure --parallel "$(nproc)" "$@"
