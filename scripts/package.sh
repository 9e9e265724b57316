#!/usr/bin/env bash
# Builds the .deb and the tarball into build/package, and checks that each loads a cubemap and reads it back.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

install_missing "${build_packages[@]}" "dpkg-dev: finds the packages that the .deb depends on" "file: the same"
has_nvcc || say "There is no CUDA Toolkit (nvcc), so the packages will have no CUDA device."
cmake --preset package
cd build/package
cmake --build .
rm -f texelbench_*.deb texelbench-*.tar.xz
cpack

trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
dpkg-deb --extract texelbench_*.deb "$trial"
tar -xf texelbench-*.tar.xz -C "$trial"
for program in "$trial"/*/bin/texelbench-cli; do
    "$program" edit --shape cubemap --size 64 --format f16x4 --do 'pattern faces' -o "$trial/made.ktx2" --force
    "$program" convert "$trial/made.ktx2" -o "$trial/back.dds" --force
    "$program" diff "$trial/made.ktx2" "$trial/back.dds"
done >/dev/null
ls "$PWD"/texelbench_*.deb "$PWD"/texelbench-*.tar.xz
