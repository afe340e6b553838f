#!/usr/bin/env bash
# Usage: bindings/go/test.sh BUILD_FOLDER [OPTION OF go test...]
# Checks and tests the Go package against the library in a Meson folder, and runs the example as a user's own module.
# The tests cover the Fourier transforms if libferry-fft is built. The example is always built without them.
set -euo pipefail
build=$(realpath "${1:?give a Meson folder in which libferry is built}")
cd "$(dirname "$(realpath "${BASH_SOURCE[0]}")")"
package=$PWD
include=$(realpath ../../include)
fft_include=$(realpath ../../src/fft/include)

export PKG_CONFIG_PATH=$build/meson-uninstalled LD_LIBRARY_PATH=$build/src${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export FERRY_CACHE_DIR=$build/tests/cache GOPROXY=off GOFLAGS=-buildvcs=false
# Go's cache does not notice a change to a header outside the package, but does notice one to the flags.
CGO_CPPFLAGS="-DFERRY_HEADERS_SUM=$(cat "$include"/ferry.h {"$include","$fft_include"}/ferry/*.h | cksum | cut -d ' ' -f 1)"
export CGO_CPPFLAGS

with_fft=()
if [[ -e $build/src/fft/libferry-fft.so ]]; then
    # ferry-fft's pkg-config file knows only where it will be installed.
    with_fft=(GOFLAGS="$GOFLAGS -tags=ferry_fft" CGO_CPPFLAGS="$CGO_CPPFLAGS '-I$fft_include'"
        CGO_LDFLAGS="'-L$build/src/fft'" LD_LIBRARY_PATH="$build/src/fft:$LD_LIBRARY_PATH")
else
    echo "libferry-fft is not built, so the Fourier transforms are not tested."
fi

unformatted=$(gofmt -d .)
if [[ -n $unformatted ]]; then
    echo "$unformatted" >&2
    exit 1
fi
env "${with_fft[@]}" go vet ./...

# From 1.21 on, the full check of pointers is chosen when the program is built.
full_check=GOEXPERIMENT=cgocheck2
env "$full_check" go list . >/dev/null 2>&1 || full_check=GODEBUG=cgocheck=2
env "${with_fft[@]}" "$full_check" go test -race -count=1 -vet=off "${@:2}" .

module=$(mktemp -d)
trap 'rm -r "$module"' EXIT
cp examples/saxpy/* "$module"
cd "$module"
go mod init saxpy 2>/dev/null
go mod edit -require ferry@v0.0.0 -replace "ferry=$package"
go run .
