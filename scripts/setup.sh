# shellcheck shell=bash
# Sourced by run.sh, test.sh and .ci/run: installs what is missing, and builds. Everything it says goes to standard
# error, so that the program's own output stays clean.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build/release

# "package: why it is needed"
# shellcheck disable=SC2034 # used by the scripts that source this one
build_packages=(
    "g++: the compiler"
    "cmake: configures the build"
    "ninja-build: runs the build"
    "ccache: makes rebuilds quick"
    "qt6-base-dev: the window"
    "qt6-qpa-plugins: the window on X11"
    "qt6-svg-dev: icons"
    "libgl-dev: headers that Qt's CMake files ask for"
    "fonts-dejavu-core: a font for the window and for the labels in pictures"
    "libexpected-dev: the Result type"
    "libfmt-dev: text formatting"
    "libtbb-dev: parallel loops"
    "nlohmann-json3-dev: JSON"
    "libcli11-dev: command-line options"
    "libpng-dev: PNG files"
    "libjpeg-dev: JPEG files"
    "libopenexr-dev: EXR files"
    "libtiff-dev: TIFF files"
    "qt6-image-formats-plugins: WebP files"
    "libzstd-dev: compressed KTX2 files"
    "libisal-dev: reads and writes PNG, and writes EXR, quickly"
    "zlib1g-dev: compressed KTX2 files"
    "libastcenc-dev: ASTC textures"
    "libzip-dev: NumPy archives and PyTorch files"
    "libhdf5-dev: HDF5 files"
    "opencl-c-headers: the OpenCL device"
    "libxxhash-dev: tells whether a recorded array has changed"
    "pkgconf: finds the libraries that have no CMake files"
)
# shellcheck disable=SC2034 # used by the scripts that source this one
test_packages=(
    "libgtest-dev: the test framework"
    "libgmock-dev: its matchers"
    "ocl-icd-libopencl1: finds OpenCL drivers"
    "pocl-opencl-icd: an OpenCL driver for the processor"
    "python3-numpy: checks the command line's output"
    "python3-pil: writes and reads pictures for the tests"
    "python3-skimage: the reference for SSIM"
    "python3-tifffile: writes TIFF files of every layout"
    "python3-h5py: writes HDF5 files"
    "openimageio-tools: another reader and writer of EXR, DDS and HDR files"
    "astcenc: writes ASTC files, and is their reference"
    "libosmesa6: Mesa's decoders, the reference for ETC"
    "python3-pip: installs the Python client"
    "desktop-file-utils: checks the desktop entry"
)

say() { printf '%s\n' "$*" >&2; }
has_terminal() { [[ -t 0 && -t 2 ]]; }

# ask QUESTION DEFAULT: true for yes. Without a terminal nothing is asked, and DEFAULT (y or n) is the answer.
ask() {
    local answer=
    if has_terminal; then read -r -p "$1 " answer; fi
    [[ ${answer:-$2} == [yY]* ]]
}

apt_install() {
    local as_root=()
    if ((EUID != 0)); then
        as_root=(sudo)
        has_terminal || as_root+=(--non-interactive)
    fi
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q)
    "${apt[@]}" update >&2 </dev/null || say "The package lists could not be updated; trying with the old ones."
    "${apt[@]}" install -y --no-install-recommends "$@" >&2 </dev/null
}

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        say "This is not Debian or Ubuntu, so nothing is installed. scripts/setup.sh lists what the build needs."
        return
    fi
    local entry missing=()
    for entry in "$@"; do
        [[ $(dpkg-query -W -f ' ${db:Status-Status}' "${entry%%:*}" 2>/dev/null) == *" installed"* ]] || missing+=("$entry")
    done
    ((${#missing[@]} > 0)) || return 0
    say "Texelbench needs these packages:"
    printf '  %s\n' "${missing[@]}" >&2
    if ! { ask "Install them with apt? [Y/n]" y && apt_install "${missing[@]%%:*}"; }; then
        say "They were not installed. As root, run: apt-get install ${missing[*]%%:*}"
        exit 1
    fi
}

has_nvcc() { command -v "${CUDACXX:-nvcc}" >/dev/null || [[ -x ${CUDA_HOME:-/usr/local/cuda}/bin/nvcc ]]; }
has_nvidia_driver() { [[ -e /proc/driver/nvidia/version ]] || nvidia-smi -L >/dev/null 2>&1; }

# Prints the apt package of a toolkit of version 12 or later that this machine's package sources offer, if any. With
# NVIDIA's own repository that is the one for the driver's CUDA version, which leaves the driver alone.
toolkit_package() {
    local driver_cuda package version
    driver_cuda=$(nvidia-smi 2>/dev/null | sed -n 's/.*CUDA Version: *\([0-9]*\)\.\([0-9]*\).*/\1-\2/p')
    for package in "cuda-toolkit-$driver_cuda" nvidia-cuda-toolkit; do
        version=$(LC_ALL=C apt-cache policy "$package" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]*\)\..*/\1/p' | head -n 1)
        if ((${version:-0} >= 12)); then
            echo "$package"
            return
        fi
    done
}

offer_cuda() {
    has_nvcc && return
    local package=
    if has_nvidia_driver; then
        say "An NVIDIA driver is installed, but no CUDA Toolkit (nvcc)."
        package=$(toolkit_package || true)
    fi
    if [[ -n $package ]]; then
        ask "Install $package (several GB), so that Texelbench can use the GPU? [y/N]" n && apt_install "$package" && return
        say "To use the GPU later, run: sudo apt-get install $package"
    else
        say "For CUDA, install an NVIDIA driver and CUDA Toolkit 12 or 13 (https://developer.nvidia.com/cuda-downloads),"
        say "then run this script again."
    fi
    say "Until then Texelbench runs on its CPU device."
}

# build TARGET, or build all: configures where that is needed, as when a toolkit has arrived since the last build.
# Advice on a toolkit that does not suit the machine comes last, where it is seen, and is checked anew each time.
build() {
    local tests=OFF advice=$build/cuda-advice.txt
    if [[ $1 == all ]] || grep -qs '^TEXELBENCH_TESTS:BOOL=ON' "$build/CMakeCache.txt"; then tests=ON; fi
    if [[ ! -f $build/build.ninja || -s $advice ]] || ! grep -qs "^TEXELBENCH_TESTS:BOOL=$tests" "$build/CMakeCache.txt" ||
        { has_nvcc && grep -qs '^NVCC_PROGRAM:.*NOTFOUND' "$build/CMakeCache.txt"; }; then
        cmake -S "$root" --preset release -DTEXELBENCH_TESTS=$tests >&2
    fi
    # Ninja would start more jobs than there are cores, which takes longer and more memory.
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$1" >&2
    if [[ -s $advice ]]; then say "$(fold -s -w 100 "$advice")"; fi
}
