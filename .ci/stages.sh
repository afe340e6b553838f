# shellcheck shell=bash disable=SC2154 # .ci/run has sourced the scripts that set them
# Sourced by .ci/run: what each stage checks. To add one, write stage_NAME and put NAME in that script's list.
# Two stages may run at once, also in one build folder, so a stage puts $stage in the name of any file that it writes.

# Without these, the tests of CUDA, CLBlast, hwloc, MPI, the FFT and valgrind skip.
cuda_packages=(clang-19 llvm-19-dev libomp-19-dev)
optional_packages=("${cuda_packages[@]}" libclblast-dev libhwloc-dev libopenmpi-dev openmpi-bin libvkfft-dev valgrind)

# With its peers, all of bench/ is compiled and linted.
all_packages=("${build_packages[@]}" "${test_packages[@]}" "${optional_packages[@]}" g++ clang ocl-icd-opencl-dev
    libboost-dev libopenblas-dev libfftw3-dev)
lint_packages=(git clang-format clang-tidy shellcheck mypy)

# Compiling kernels takes most of the time. Stages on one runtime share its cache, the strict driver included, and each
# leaves out what it could say nothing new about:
#   algorithms     hundreds of kernel variants. Where they are not in the cache, every_kernel stands in with one of each.
#   cl             the headers for users' kernels, which differ only by the kernels' compiler.
#   install, fuzz  run no kernel, or only to see that a library links.
#   icd, faults    choose the strict driver for themselves, whatever the stage chose.
#   cuda           has a stage of its own.
#   own_driver     chooses the strict driver too, but check mode and ThreadSanitizer have something to say of it.
device_blind='install fuzz icd faults cuda'

# On a miss, ccache would otherwise preprocess each source a second time.
export CCACHE_DEPEND=1

# Everything, bench/ included, with -Wall -Wextra -Wconversion and the project's other warnings as errors. The only C++
# is Boost.Compute as a peer, which nobody times here.
configure_strictly() {
    require "${all_packages[@]}"
    CC=gcc CXX=g++ configure ci-gcc -Dwerror=true -Dtests=enabled -Djansson=enabled -Dbench=true -Dcpp_args='-O0 -g0'
}

# run_tests 'SUITE...' [OPTION...] runs all but those suites, by default in the build of the gcc stage.
run_tests() {
    local suite left_out=()
    for suite in $1; do
        left_out+=(--no-suite "$suite")
    done
    [[ -n ${FERRY_BUILD_DIR-} ]] || configure_strictly
    FERRY_BUILD_DIR=${FERRY_BUILD_DIR:-$root/build/ci-gcc} FERRY_TEST_LOG=$stage "$root/scripts/test" "${left_out[@]}" "${@:2}"
}

stage_gcc() {
    configure_strictly
    quietly ninja -C "$root/build/ci-gcc" -k 0
}

stage_abi() {
    if [[ $(uname -m) != x86_64 ]]; then
        echo "abi/ records x86-64 alone" >&2
        return 77
    fi
    require abigail-tools
    configure_strictly
    quietly meson compile -C "$root/build/ci-gcc" ferry{,-cuda,-fft,-mpi}:shared_library
    quietly python3 "$root/tests/install/abi_check.py"
    "$root/scripts/abi.py" check "$root/build/ci-gcc"
}

# clang-tidy gets Clang's warnings as errors too, so it stands for a build of everything with that compiler.
stage_lint() {
    require "${mingw_packages[@]}" "${lint_packages[@]}"
    configure_strictly
    FERRY_LINT_DIR=$root/build/ci-gcc "$root/scripts/lint"
}

# These two try ways to build, five times over, and ccache serves three of those. The gcc stage has already put the same
# code through the optimiser.
stage_demo() {
    require ccache
    CFLAGS='-O0 -g0' "$root/scripts/demo"
}

stage_consumers() {
    require "${build_packages[@]}" "${run_packages[@]}" "${cuda_packages[@]}" g++ ccache cmake make git
    CFLAGS='-O0 -g0' python3 "$root/tests/install/consumers.py"
}

stage_go() {
    require "${run_packages[@]}" golang-go
    configure_strictly
    quietly meson compile -C "$root/build/ci-gcc" ferry{,-fft}:shared_library
    "$root/bindings/go/test.sh" "$root/build/ci-gcc"
}

stage_tests() {
    run_tests every_kernel
}

# Check mode implies FERRY_DISCRETE, so this takes the algorithms through staging. The strict and tsan stages have
# separate memory without it.
stage_check() {
    run_tests "$device_blind every_kernel" --setup check
}

stage_strict() {
    run_tests "$device_blind own_driver algorithms" --setup strict
}

# Limits decide blocks, tiles, alignments and budgets. A model without fp64 compiles every kernel anew.
stage_models() {
    local model status=0
    for model in amd intel m1 minimal; do
        echo "-- $model"
        run_tests own_driver --setup "strict_$model" --suite={device,every_kernel,images,launch,managed,memory,transfer} ||
            status=1
    done
    return "$status"
}

# Its compiler is fast, and it is the one runtime here with sub-groups of a GPU's width: so it takes all algorithms.
stage_intel() {
    use_intel
    run_tests "$device_blind own_driver every_kernel"
}

# run_slow_case TEST CASE
run_slow_case() {
    FERRY_TEST_ALL=1 FERRY_TEST_ONLY=$2 run_tests '' "$1" && grep -qF "[       OK ] $2" "$root/build/ci-gcc/meson-logs/$stage.txt"
}

# The cases that other stages skip for their time, but for those on arrays past 2^32. The fault sweeps choose the strict
# driver for themselves.
stage_slow() {
    local status=0
    run_slow_case faults/library a_sort || status=1
    run_slow_case faults/copies migrated_copies_between_devices || status=1
    # No other stage takes these kernels through pocl 7, which miscompiles an early return in them.
    (
        use_pocl7
        run_slow_case algorithms/scan several_passes_give_what_one_does &&
            run_slow_case algorithms/select several_passes_choose_what_one_does
    ) || status=1
    use_intel
    run_slow_case algorithms/sort wide_positions_change_nothing || status=1
    run_slow_case algorithms/sort keys_of_every_width_carry_values_of_every_width || status=1
    run_slow_case algorithms/gather every_index_type_and_word_size_works || status=1
    return "$status"
}

run_on_mesa() {
    echo "-- $1"
    use_rusticl "$1"
    FERRY_FAMILY=portable run_tests '' --wrapper "'$root/.ci/within' '$runtimes/$1'" every_kernel/kernels \
        algorithms/{reduce,scan} cl/{collectives,atomic}
}

# Mesa gives every device the portable family. Each version runs every kernel once, and the whole tests of what
# either is known to get wrong: 25 miscompiles reductions, and 26 crashes on a scan's NULL buffer.
stage_rusticl() {
    local status=0
    run_on_mesa mesa25 || status=1
    run_on_mesa mesa26 || status=1
    return "$status"
}

# The registers and spills of each kernel are kept in build/registers.txt.
stage_compilers() {
    require clang-19 || unavailable "Clang 19 could not be installed."
    install_gpu_compilers
    configure_strictly
    quietly ninja -C "$root/build/ci-gcc" tests/compilers/record
    has_command ptxas || echo "There is no ptxas, so the inline PTX is not assembled."
    "$root/scripts/compile_kernels.py" --runtimes "$runtimes" "$root/build/ci-gcc" | tee "$root/build/registers.txt"
}

# Oclgrind exits with 0 whatever it finds, so its log decides. Its interpreter lacks two of LLVM's intrinsics: one
# comes from the optimiser, and the other from inlining.
run_on_oclgrind() {
    local log=$root/build/$stage-findings.log status=0
    mkdir -p "$root/build"
    rm -f "$log"
    OCLGRIND_LOG=$log OCLGRIND_DATA_RACES=1 OCLGRIND_CHECK_API=1 OCLGRIND_MAX_ERRORS=20 \
        OCLGRIND_BUILD_OPTIONS='-cl-opt-disable -Dalways_inline=' run_tests '' "$1" || status=1
    # This fails if Oclgrind never opened its log, too.
    cat "$log" && [[ ! -s $log ]] && return "$status"
}

stage_oclgrind() {
    use_oclgrind
    local test status=0
    # One at a time, since each starts the log afresh.
    for test in every_kernel/kernels cl/collectives cl/atomic; do
        run_on_oclgrind "$test" || status=1
    done
    return "$status"
}

# The tests stage has run these on pocl.
stage_cuda() {
    configure_strictly
    local status=0 test
    if ! grep -q ferry-cc "$root/build/ci-gcc/build.ninja"; then
        echo "clang 19 and its LLVM were installed after build/ci-gcc was configured: remove that folder." >&2
        return 1
    fi
    run_tests install --suite cuda --setup check || status=1
    (
        use_oclgrind
        for test in cuda/{calls,library,language,warps,random} histogram_cuda; do
            run_on_oclgrind "$test" || exit 1
        done
    ) || status=1
    (
        use_pocl7
        run_tests '' cuda/calls
    ) || status=1
    # Any C++ program has loaded the system's libstdc++ by the time it opens a device, and conda-forge's build of Intel's
    # runtime needs the newer one that comes with it.
    use_intel
    run_tests install --suite cuda --wrapper "env LD_PRELOAD='$runtimes/intel/lib/libstdc++.so.6'" || status=1
    return "$status"
}

# run_sanitized 'SUITE...' runs all but those suites, each on one pocl. LLVM is several times slower in a sanitized
# process, so that is the system's, where the tests stage has compiled the kernels. But pocl 7 gets the suites that are
# about what differs between runtimes, and the images, for each of which pocl 3.1 leaks.
run_sanitized() {
    local status=0 on_pocl7=(by_runtime cl device every_kernel images interop managed memory runtime stream transfer)
    install_pocl7
    run_tests "$1 ${on_pocl7[*]}" || status=1
    use_pocl7
    run_tests "$1" "${on_pocl7[@]/#/--suite=}" || status=1
    return "$status"
}

stage_asan() {
    require "${all_packages[@]}"
    configure_asan
    export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
    # Otherwise LeakSanitizer misreads the thread-local storage of libraries opened at run time, and crashes at times.
    export ASAN_OPTIONS=intercept_tls_get_addr=0
    export LSAN_OPTIONS="suppressions='$root/.ci/leaks.supp':print_suppressions=0"
    # This plug-in leaks in any program, and is unloaded before a suppression could name it.
    export HWLOC_PLUGINS_BLACKLIST=hwloc_pci
    FERRY_BUILD_DIR=$root/build/asan run_sanitized 'install algorithms'
}

stage_fuzz() {
    "$root/scripts/fuzz" 4
}

# As a discrete device, so that the staging and migration threads run. The other suites add no threads to these, and
# neither does compiling the programs that the asan stage has cached.
stage_tsan() {
    require "${all_packages[@]}"
    CC=gcc configure tsan -Db_sanitize=thread -Dfft=disabled "${sanitizer_options[@]}"
    cp -a "$root"/build/{asan/tests/cache,tsan/tests/} 2>/dev/null || true
    export TSAN_OPTIONS="suppressions='$root/.ci/races.supp'"
    FERRY_DISCRETE=1 FERRY_BUILD_DIR=$root/build/tsan run_sanitized 'install fuzz cli icd tune algorithms every_kernel cl compiler'
}

# All is built. The suites that run are those that lean on src/os/, and with FERRY_TEST_ALL=1 the rest too.
stage_windows() {
    [[ $(uname -m) == x86_64 ]] || unavailable "Wine needs an x86-64 processor."
    require "${build_packages[@]}" "${run_packages[@]}" "${mingw_packages[@]}" wine64
    configure_windows
    start_wine
    local suites=(--suite={base,check,device,managed,memory,os,released,runtime,stream,windows})
    [[ ${FERRY_TEST_ALL-} != 1 ]] || suites=(--timeout-multiplier=3)
    FERRY_BUILD_DIR=$root/build/windows "$root/scripts/test" "${suites[@]}"
}

# Only the compiler's checks, against Apple's headers. The suite `os` runs the same fallbacks on Linux.
stage_macos() {
    require clang git opencl-c-headers libjansson-dev
    find_macos_headers
    local opencl=$root/build/macos
    mkdir -p "$opencl"
    link_opencl_headers "$opencl"
    ln -sf "$(pkg-config --variable=includedir jansson)"/jansson{,_config}.h "$opencl"
    cd "$root" || return
    git ls-files 'src/*.c' | grep -Ev 'windows|/numa\.c|/fft/|/mpi/|/cuda/' |
        xargs -P "$(nproc)" -n 30 clang --target=arm64-apple-macos12 -fsyntax-only -nostdlibinc -std=c11 \
            -isystem "$macos_headers" -isystem "$opencl" -Iinclude -Isrc -D_DARWIN_C_SOURCE -DFERRY_VERSION='"0"' \
            -DHAVE_JANSSON -Wall -Wextra -Wconversion -Werror
}
