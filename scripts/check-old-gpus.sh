#!/usr/bin/env bash
# Compiles the CUDA code with a CUDA 12 toolkit, for compute capability 5.0 and 6.1, and prints each file's largest stack.
#   scripts/check-old-gpus.sh NVCC [FILE.cu...]
# Without files it compiles all kernels, and checks the host code against that toolkit's headers. With 12.0, that shows
# that no driver function is newer than driver 525.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

nvcc=$(command -v "${1:-}") || { say "usage: $0 NVCC [FILE.cu...]" && exit 2; }
nvcc=$(realpath --no-symlinks "$nvcc")
shift
build=$root/build/old-gpus
# A build folder keeps to its first compiler.
rm -rf "$build"
cmake -S "$root" -B "$build" --preset release -DCMAKE_CUDA_COMPILER="$nvcc" -DCMAKE_CUDA_ARCHITECTURES="50-real;61-real" \
    -DCMAKE_CUDA_FLAGS=--resource-usage -DTEXELBENCH_WERROR=ON -DTEXELBENCH_TESTS=OFF >/dev/null

kernels=("$@")
(($# > 0)) || kernels=("$root"/core/backends/cuda/*.cu)
for kernel in "${kernels[@]##*/}"; do
    log=$(ninja -C "$build" "core/backends/cuda/CMakeFiles/tb_cuda.dir/$kernel.o") || { say "$log" && exit 1; }
    echo "$kernel: $(grep -oE '[0-9]+ bytes (stack frame|cumulative stack)' <<<"$log" | sort -n | tail -n 1)"
done
(($# == 0)) || exit 0

for source in "$root"/tests/capture/*.cu "$root"/tests/capture/*.cpp "$root"/docs/examples/*.cu; do
    "$nvcc" -std=c++20 -arch=sm_50 -Wno-deprecated-gpu-targets -Werror=all-warnings -c -o "$build/program.o" "$source"
done
# The agent's objects are there only where the toolkit has CUPTI.
ninja -C "$build" -t targets all | sed -nE 's#^(.*/(tb_cuda|texelbench-agent)\.dir/.*\.(cpp|cxx)\.o):.*#\1#p' |
    xargs ninja -C "$build" >&2
say "It compiles."
