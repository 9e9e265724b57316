#!/usr/bin/env bash
# Fuzzes parsers under AddressSanitizer and UndefinedBehaviorSanitizer, one on each core, for FUZZ_SECONDS (600) each.
#   scripts/fuzz.sh [NAME...]     NAME is one of those listed below; all by default
# Files in build/fuzz/corpus/NAME are the starting points. Findings and logs go to build/fuzz.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_missing "${build_packages[@]}" "${test_packages[@]}" "clang-19: compiles for libFuzzer" "libclang-rt-19-dev: libFuzzer itself"
cmake --preset fuzz >/dev/null
cmake --build --preset fuzz
cd build/fuzz
# Random bytes would hardly ever get past the codebooks of Basis Universal.
mkdir -p corpus/ktx2
cp "$root"/tests/data/basis/*.ktx2 corpus/ktx2
(($# > 0)) || set -- astc buffer cube dds flo frame hdr ktx ktx2 metadata npy npz png pnm pt raw safetensors series tga y4m
# shellcheck disable=SC2016 # expanded by the inner shell
printf '%s\n' "$@" | xargs -P "$(nproc)" -I{} bash -c '
    mkdir -p "corpus/$1"
    "bin/fuzz-$1" "corpus/$1" -max_total_time="${FUZZ_SECONDS:-600}" -max_len=16384 -timeout=20 -malloc_limit_mb=512 \
        -artifact_prefix="$1-" >"$1.log" 2>&1 || { echo "$1: a finding; see build/fuzz/$1.log"; exit 1; }
    echo "$1: $(tail -n 1 "$1.log")"' _ {}
