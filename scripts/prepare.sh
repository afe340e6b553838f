# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and keeps a build folder up to date.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

has_command() {
    command -v "$1" >/dev/null
}

has_header() {
    cc -E -x c - <<<"#include <$1>" >/dev/null 2>&1
}

has_loader() {
    python3 -c 'import ctypes.util, sys; sys.exit(not ctypes.util.find_library("OpenCL"))' 2>/dev/null
}

# Any runtime will do, a GPU's included. A file that is registered may name a library that is gone.
has_runtime() {
    [[ -n ${OCL_ICD_FILENAMES-}${OCL_ICD_VENDORS-} || $(uname) == Darwin ]] && return
    local icd
    for icd in /etc/OpenCL/vendors/*.icd; do
        python3 -c 'import ctypes, sys; ctypes.CDLL(open(sys.argv[1]).read().strip())' "$icd" 2>/dev/null && return
    done
    return 1
}

has_numpy() {
    python3 -c 'import numpy' 2>/dev/null || /usr/bin/python3 -c 'import numpy' 2>/dev/null
}

# Whether this machine has what a Debian package provides, from that package or in any other way.
provides() {
    case $1 in
    binutils) has_command objcopy ;;
    clang | clang-format | clang-tidy | cmake | g++ | git | make | meson | mypy | pkg-config | python3 | shellcheck)
        has_command "$1"
        ;;
    gcc) has_command cc ;;
    golang-go) has_command go ;;
    libc6-dev) has_header stdio.h ;;
    libcmocka-dev) pkg-config --exists cmocka 2>/dev/null ;;
    libjansson-dev) pkg-config --exists jansson 2>/dev/null ;;
    ninja-build) has_command ninja ;;
    ocl-icd-libopencl1) has_loader ;;
    opencl-c-headers) has_header CL/cl.h ;;
    pocl-opencl-icd) has_runtime ;;
    python3-numpy) has_numpy ;;
    *) [[ $(dpkg-query --show --showformat='${Status}' "$1" 2>/dev/null) == *' installed' ]] ;;
    esac
}

# shellcheck disable=SC2034 # for the scripts that source this file
{
    build_packages=(gcc libc6-dev binutils python3 meson ninja-build pkg-config opencl-c-headers libjansson-dev)
    run_packages=(ocl-icd-libopencl1 pocl-opencl-icd)
    test_packages=(libcmocka-dev python3-numpy)
    # A report needs only the lines of debug information, and the rest is slow to write and to link.
    sanitizer_options=(-Doptimization=1 -Ddebug=false -Dc_args=-g1 -Dwerror=true -Dtests=enabled -Dexamples=false -Dmpi=disabled)
}

# require PACKAGE... installs those that are missing. Looking takes a second or two, so the scripts that this one starts
# inherit a list of what has been found.
require() {
    local package missing=()
    for package; do
        [[ " ${FERRY_PACKAGES_FOUND-} " == *" $package "* ]] || provides "$package" || missing+=("$package")
    done
    ((${#missing[@]} == 0)) || install_packages "${missing[@]}" || return
    export FERRY_PACKAGES_FOUND="${FERRY_PACKAGES_FOUND-} $*"
}

install_packages() {
    local as_root=()
    if ! has_command apt-get; then
        echo "Install your system's equivalents of these Debian packages, then run this again: $*" >&2
        return 1
    fi
    if ((EUID != 0)); then
        if ! has_command sudo; then
            echo "There is no sudo here. As root, run: apt-get install $*" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: $*"
    # One unreachable source fails the update, and the install may work all the same.
    quietly "${as_root[@]}" apt-get update || true
    quietly "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends -o DPkg::Lock::Timeout=300 "$@" </dev/null
}

# Prints a command's output only if it fails, and then without ninja's lines of progress.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    sed -E '/^\[[0-9]+\/[0-9]+\] /d' <<<"$output" >&2
    return 1
}

# Makes build/asan ready. With Clang, since libFuzzer needs it and the fuzzers share this build. LLD links the
# sanitizers' runtime into each test in less than half the time.
configure_asan() {
    require clang libclang-rt-dev llvm lld
    CC=clang CC_LD=lld CXX=clang++ configure asan -Db_sanitize=address,undefined -Db_lundef=false "${sanitizer_options[@]}"
}

# configure NAME [MESON OPTION...] makes build/NAME ready for ninja. The folder belongs to the scripts, and starts
# afresh if the checkout has moved, the tools or options have changed, or it cannot be brought up to date.
configure() {
    local folder=$root/build/${1:?} recipe
    shift
    recipe="$root $* ${CC-} ${CFLAGS-} $(meson --version) $(cc --version)"
    if [[ $(cat "$folder/recipe" 2>/dev/null) == "$recipe" ]] && ninja -C "$folder" build.ninja >/dev/null 2>&1; then
        return
    fi
    rm -rf "$folder"
    quietly meson setup "$folder" "$root" "$@" || return
    echo "$recipe" >"$folder/recipe"
}
