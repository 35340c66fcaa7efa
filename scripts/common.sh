# What the set-up scripts share. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=${VEXLITE_BUILD_DIR:-build}
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

library_packages=(g++ cmake ninja-build pkg-config libboost-dev ocl-icd-opencl-dev)
example_packages=("${library_packages[@]}" libcli11-dev nlohmann-json3-dev libsndfile1-dev libstb-dev libsuitesparse-dev)
test_packages=(clang clinfo libclblast-dev libfftw3-dev libfftw3-mpi-dev libopenmpi-dev locales mesa-opencl-icd openmpi-bin
    pocl-opencl-icd python3-numpy qtbase5-dev)
lint_packages=(clang-format libclfft-dev libopenblas-dev libvkfft-dev python3)
route_packages=("${library_packages[@]}" clang clang-19 file git libc++-19-dev libc++abi-19-dev libopenmpi-dev
    openmpi-bin pocl-opencl-icd)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

update_package_lists() {
    if ! command -v apt-get >/dev/null; then
        echo "$0 installs with apt-get, which is not here; docs/installing.md has the CMake commands for other systems" >&2
        exit 1
    fi
    [[ -v package_lists_updated ]] || as_root apt-get update -qq
    package_lists_updated=1
}

is_offered() {
    is_installed "$1" && return
    update_package_lists
    [[ $(apt-cache madison "$1") ]]
}

install_missing() {
    local package missing=()
    for package; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]} > 0)) || return 0
    update_package_lists
    echo "Installing ${missing[*]}"
    local output
    output=$(as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "${missing[@]}" 2>&1) ||
        { echo "$output" >&2 && return 1; }
}

# Installs what the tests need, and lists in absent_drivers those that this system cannot have. Debian 13 has no
# Oclgrind, and its Clover no longer runs on a CPU.
install_for_tests() {
    absent_drivers=()
    install_missing "${example_packages[@]}" "${test_packages[@]}"
    if is_offered oclgrind; then install_missing oclgrind; else absent_drivers+=(oclgrind); fi
    [[ $(OCL_ICD_VENDORS=mesa.icd LP_CL=1 clinfo --list) == *llvmpipe* ]] || absent_drivers+=(clover)
}

# Sets clang_tidy to the name of both a package and its program. Version 22 skips system headers, which halves its time.
choose_clang_tidy() {
    clang_tidy=clang-tidy-22
    is_offered $clang_tidy || clang_tidy=clang-tidy
}
