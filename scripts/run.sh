#!/usr/bin/env bash
# Installs what is missing, builds, and starts Texelbench.
#   scripts/run.sh [FILE...]      the window
#   scripts/run.sh --cli ARG...   the command line
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

program=texelbench
if [[ ${1:-} == --cli ]]; then
    program=texelbench-cli
    shift
fi
install_missing "${build_packages[@]}"
offer_cuda
build $program </dev/null
exec "$build/bin/$program" "$@"
