# shellcheck shell=bash
# Sourced by .ci/run: the OpenCL runtimes and compilers beyond the system's own.
# Each use_ function chooses one for the rest of the stage.

runtimes=${FERRY_RUNTIMES_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/ferry-runtimes}

# Ends the stage with the status that .ci/run reports as "not run".
unavailable() {
    echo "NOT RUN: $*" >&2
    exit 77
}

# install_from_conda NAME PACKAGE [OPTION...]
install_from_conda() {
    local prefix=$runtimes/$1
    if [[ $(cat "$prefix/installed" 2>/dev/null) != "$2" ]]; then
        has_command micromamba || unavailable "$2 comes from conda-forge, and micromamba is not installed."
        echo "Installing with micromamba in $prefix: $2"
        quietly micromamba create --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" </dev/null ||
            unavailable "micromamba could not install $2."
        echo "$2" >"$prefix/installed"
    fi
}

# unpack_from_debian NAME RELEASE PACKAGE... unpacks packages of any Debian release, and all that they depend on, into
# a tree of their own. apt gets its own lists and an empty record of what is installed, so the system stays as it is.
unpack_from_debian() {
    local tree=$runtimes/$1 release=$2 wanted=${*:2} mirror package
    [[ $(cat "$tree/installed" 2>/dev/null) != "$wanted" ]] || return 0
    [[ $(uname -m) == x86_64 ]] || unavailable "$3 is set up for x86-64 alone."
    require debian-archive-keyring || unavailable "$3 comes from Debian's archive, whose keys are not installed."
    # shellcheck disable=SC2016 # apt expands it
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/$') ||
        unavailable "$3 comes from Debian $release, and apt has no Debian mirror among its sources."

    echo "Unpacking from Debian $release in $tree: ${*:3}"
    rm -rf "$tree"
    mkdir -p "$tree"/apt/{lists,archives}/partial
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $release main" >"$tree/apt/sources.list"
    : >"$tree/apt/status"
    local apt=(apt-get -o Dir::Etc::SourceList="$tree/apt/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State="$tree/apt"
        -o Dir::State::Status="$tree/apt/status" -o Dir::Cache="$tree/apt" -o Debug::NoLocking=1)
    quietly "${apt[@]}" update --error-on=any || unavailable "apt could not read the list of Debian $release."
    quietly "${apt[@]}" install --download-only --yes --no-install-recommends "${@:3}" </dev/null ||
        unavailable "apt could not download ${*:3} from Debian $release."
    for package in "$tree"/apt/archives/*.deb; do
        dpkg-deb --extract "$package" "$tree" || unavailable "$package could not be unpacked."
    done
    rm -rf "$tree/apt"
    echo "$wanted" >"$tree/installed"
}

use_conda_runtime() {
    export OCL_ICD_VENDORS=$runtimes/$1/etc/OpenCL/vendors
    unset FERRY_DEVICE OCL_ICD_FILENAMES
}

install_pocl7() {
    install_from_conda pocl7 'pocl-cpu=7'
}

# Also beneath the strict driver.
use_pocl7() {
    install_pocl7
    use_conda_runtime pocl7
    export STRICT_ICD_POCL=$OCL_ICD_VENDORS/pocl.icd
}

use_intel() {
    [[ $(uname -m) == x86_64 ]] || unavailable "Intel's CPU runtime needs an x86-64 processor."
    install_from_conda intel intel-opencl-rt
    use_conda_runtime intel
}

# unpack_mesa NAME RELEASE
unpack_mesa() {
    local tree=$runtimes/$1 libraries=$runtimes/$1/usr/lib/x86_64-linux-gnu
    unpack_from_debian "$1" "$2" mesa-opencl-icd
    [[ ! -f $tree/vendors/rusticl.icd ]] || return 0
    # Mesa reads its built-in functions from a fixed path. This copy has one of equal length in its place, which leads
    # through a descriptor that .ci/within opens.
    LC_ALL=C sed 's|/usr/lib/clc/|/dev/fd/7/.//|g' "$libraries/libRusticlOpenCL.so.1" >"$libraries/libRusticlRelocated.so"
    # Clang looks for its headers two folders above its library.
    (cd "$tree/usr/lib" && ln -sfn llvm-*/lib lib)
    mkdir -p "$tree/vendors"
    echo libRusticlRelocated.so >"$tree/vendors/rusticl.icd"
}

unpack_mesas() {
    unpack_mesa mesa25 trixie
    unpack_mesa mesa26 unstable
    # With the libclc of Debian unstable, as Mesa itself warns, no kernel that calls fma or sin can be built.
    cp "$runtimes"/mesa25/usr/lib/clc/spirv*.spv "$runtimes/mesa26/usr/lib/clc/"
}

# use_rusticl NAME. Programs must be started through .ci/within.
use_rusticl() {
    unpack_mesas
    export OCL_ICD_VENDORS=$runtimes/$1/vendors/ RUSTICL_ENABLE=llvmpipe
    unset FERRY_DEVICE OCL_ICD_FILENAMES
}

# What scripts/compile_kernels.py needs, beside Clang 19.
install_gpu_compilers() {
    install_from_conda rocm rocm-device-libs=6.4.3 --no-deps
    unpack_from_debian igc unstable intel-ocloc libigdfcl2 libigc2
    unpack_from_debian igc-old bookworm intel-opencl-icd
}

# Through its driver, since the `oclgrind` command misses a loader that is opened at run time.
use_oclgrind() {
    require oclgrind || unavailable "Oclgrind could not be installed."
    export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so
    [[ -f $OCL_ICD_VENDORS ]] || unavailable "Oclgrind's driver is not $OCL_ICD_VENDORS."
    unset FERRY_DEVICE OCL_ICD_FILENAMES
}

# Sets macos_headers to the headers of Apple's C library, which Zig's package carries.
find_macos_headers() {
    install_from_conda zig 'zig_impl_linux-64=0.15' --no-deps
    # shellcheck disable=SC2034 # for .ci/run
    macos_headers=$runtimes/zig/lib/zig/libc/include/any-macos-any
}
