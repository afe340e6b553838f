# shellcheck shell=bash
# Sourced after prepare.sh: cross-building for Windows with MinGW-w64, and running the result under Wine.

mingw=x86_64-w64-mingw32
# shellcheck disable=SC2154 # prepare.sh sets it
mingw_folder=$root/build/mingw
# shellcheck disable=SC2034 # for the scripts that source this file
mingw_packages=(gcc-mingw-w64-x86-64-win32 libcmocka-dev libjansson-dev bzip2 xz-utils)

# unpack_source SOURCE PACKAGE goes into a new folder with the source of one of the system's packages, since Debian has
# neither CMocka nor Jansson for MinGW. The lists of sources are kept there, and the system's own stay as they are.
unpack_source() {
    local work=$mingw_folder/$1
    rm -rf "$work"
    mkdir -p "$work/lists/partial"
    cd "$work" || return
    local apt=(-o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$work/lists"
        -o Dir::Cache="$work")
    apt-cache madison "$2" | awk '{ sub("/", " ", $6); print "deb-src", $5, $6; exit }' >sources.list
    quietly apt-get "${apt[@]}" update || return
    quietly apt-get "${apt[@]}" source --download-only "$1" || return
    tar --extract --strip-components=1 --file "$(compgen -G "$1_*.orig.tar.*" | grep -v '\.asc$')"
}

build_jansson_for_windows() (
    unpack_source jansson libjansson-dev || return
    sed 's/@json_inline@/inline/; s/@json_have_[a-z_]*@/1/' src/jansson_config.h.in >src/jansson_config.h
    printf '#define HAVE_%s 1\n' STDINT_H ATOMIC_BUILTINS >src/jansson_private_config.h
    quietly "$mingw-gcc" -O1 -Isrc -D__USE_MINGW_ANSI_STDIO=1 -DHAVE_CONFIG_H -c src/*.c || return
    cp src/jansson{,_config}.h ../include/
    "$mingw-ar" rcs ../lib/libjansson.a ./*.o
    printf '%s\n' 'Name: jansson' 'Description: Jansson for MinGW' "Version: $(pkg-config --modversion jansson)" \
        "Libs: -L\${pcfiledir} -ljansson" >../lib/jansson.pc
    rm -rf "$mingw_folder/jansson"
)

build_cmocka_for_windows() (
    unpack_source cmocka libcmocka-dev || return
    # Its formats become C99's, as Ferry's are.
    sed -i 's/__printf__/__gnu_printf__/; s/%I64/%ll/' include/cmocka.h
    quietly "$mingw-gcc" -O1 -Iinclude -D__USE_MINGW_ANSI_STDIO=1 -DHAVE_{SIGNAL_H,INTTYPES_H,SNPRINTF,VSNPRINTF} \
        -DHAVE_{GCC_THREAD_LOCAL_STORAGE,STRUCT_TIMESPEC} -DCMOCKA_STATIC -c src/cmocka.c || return
    cp include/cmocka.h ../include/
    "$mingw-ar" rcs ../lib/libcmocka.a cmocka.o
    printf '%s\n' 'Name: cmocka' 'Description: CMocka for MinGW' 'Version: 1' 'Cflags: -DCMOCKA_STATIC' \
        "Libs: -L\${pcfiledir} -lcmocka" >../lib/cmocka.pc
    rm -rf "$mingw_folder/cmocka"
)

# link_opencl_headers FOLDER. They are the same on every system, but their neighbours are not.
link_opencl_headers() {
    local header
    header=$(cc -M -x c -DCL_TARGET_OPENCL_VERSION=300 - <<<'#include <CL/cl.h>' | grep -o '[^ ]*/CL/cl\.h') || return
    ln -sfn "$(dirname "$header")" "$1/CL"
}

# Makes build/windows ready. Without an optimiser, which would double the time.
configure_windows() {
    mkdir -p "$mingw_folder"/{include,lib}
    link_opencl_headers "$mingw_folder/include" || return
    [[ -f $mingw_folder/lib/cmocka.pc ]] || build_cmocka_for_windows || return
    [[ -f $mingw_folder/lib/jansson.pc ]] || build_jansson_for_windows || return

    local cache=''
    ! has_command ccache || cache="'ccache', "
    cat >"$mingw_folder/cross.new" <<END
[binaries]
c = [$cache'$mingw-gcc']
ar = '$mingw-ar'
objcopy = '$mingw-objcopy'
objdump = '$mingw-objdump'
nm = '$mingw-nm'
strip = '$mingw-strip'
windres = '$mingw-windres'
pkgconfig = 'pkg-config'
exe_wrapper = '$root/scripts/wine'

[built-in options]
c_args = ['-isystem', '$mingw_folder/include']

[properties]
pkg_config_libdir = '$mingw_folder/lib'
skip_sanity_check = true

[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
    cmp -s "$mingw_folder"/cross.{new,ini} || cp "$mingw_folder"/cross.{new,ini}
    configure windows --cross-file "$mingw_folder/cross.ini" -Dwerror=true -Dtests=enabled -Dmpi=disabled \
        -Dhwloc=disabled -Djansson=enabled -Dbuildtype=plain
}

# Starts Wine's server and services until this shell ends. Otherwise the first test would, and they would hold its
# output open.
start_wine() {
    local server=/usr/lib/wine/wineserver
    [[ -x $server ]] || server=wineserver
    export WINEPREFIX=$mingw_folder/wine
    mkdir -p "$WINEPREFIX"
    "$server" --persistent >/dev/null 2>&1 || true # one may be running
    # shellcheck disable=SC2064 # the variable is gone by then
    trap "$server --kill" EXIT
    "$root/scripts/wine" winecfg /v win10 >"$mingw_folder/wine.log" 2>&1 </dev/null
}
