#!/usr/bin/env bash
# Fuzzes parsers under AddressSanitizer and UndefinedBehaviorSanitizer, one on each core, until each has had
# FUZZ_SECONDS (600) of processor time.
#   scripts/fuzz.sh [NAME...]     NAME is one that tests/fuzz/seeds.py lists; all by default
# Findings, logs and each parser's corpus go to build/fuzz.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_missing "${build_packages[@]}" "${test_packages[@]}" "clang-19: compiles for libFuzzer" "libclang-rt-19-dev: libFuzzer itself"
build texelbench-cli
cmake --preset fuzz >/dev/null
cmake --build --preset fuzz
names=$(/usr/bin/python3 -B tests/fuzz/seeds.py "$build/bin/texelbench-cli" build/fuzz)
cd build/fuzz

# The limit is of processor time, so that a busy machine does not shorten the search. Its signal ends a run without a finding.
fuzz_one() {
    local status=0
    (
        ulimit -S -c 0 -t "${FUZZ_SECONDS:-600}"
        FUZZ_PARSER=$1 exec bin/fuzz "corpus/$1" -max_len=16384 -timeout=600 -malloc_limit_mb=512 -artifact_prefix="$1-"
    ) >"$1.log" 2>&1 || status=$?
    if ((status != 128 + $(kill -l XCPU))); then
        echo "$1: a finding; see build/fuzz/$1.log"
        return 1
    fi
    echo "$1: no finding. $(grep '^#[0-9]' "$1.log" | tail -n 1)"
}
export -f fuzz_one
# shellcheck disable=SC2016 # expanded by the inner shell
echo "${*:-$names}" | xargs -P "$(nproc)" -n 1 bash -c 'fuzz_one "$1" 2>/dev/null' _
