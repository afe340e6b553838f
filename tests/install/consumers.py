"""Builds and runs examples/saxpy.c outside the checkout, in each way that docs/installing.md describes.

It builds Ferry several times, so CI runs it and scripts/test does not. It sees what is committed. The sources have the
same relative paths in both installs, as in scripts/demo, and in both subprojects, so that ccache can share the work.
"""

import functools
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import Skip, run_cases

KEPT = tempfile.TemporaryDirectory(prefix="ferry-install-")
WORK = Path(KEPT.name)
os.environ["FERRY_CACHE_DIR"] = str(WORK / "cache")
for variable in ["LD_LIBRARY_PATH", "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH"]:
    os.environ.pop(variable, None)


def call(*command, **variables):
    done = subprocess.run(command, env={**os.environ, **variables}, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


@functools.lru_cache(maxsize=None)
def clone():
    call("git", "clone", "--quiet", ROOT, WORK / "clone")
    return WORK / "clone"


@functools.lru_cache(maxsize=None)
def tarball():
    call("meson", "setup", WORK / "dist", clone())
    call("meson", "dist", "-C", WORK / "dist", "--no-tests")
    return next(WORK.glob("dist/meson-dist/*.tar.xz"))


@functools.lru_cache(maxsize=None)
def installed(origin):
    """Builds as on a machine without CMocka, then deletes the build, so that nothing can lean on it."""
    source, prefix = clone(), WORK / f"from-{origin}"
    options = []
    if origin == "tarball":
        shutil.unpack_archive(tarball(), WORK / "unpacked")
        source = next(WORK.glob("unpacked/*"))
        options = ["-Dcuda=disabled", "-Dfft=disabled"]  # the clone is built with the optional parts
    build = source / "build/install"
    log = call("meson", "setup", build, source, f"--prefix={prefix}", *options, PKG_CONFIG_LIBDIR=str(WORK / "nothing"),
               CMAKE="false")
    assert "dependency cmocka found: NO" in log, log
    call("meson", "install", "-C", build)
    shutil.rmtree(build)
    return prefix


def tarball_folder():
    return tarball().name[:-len(".tar.xz")]


def lay_out_consumer():
    for file in [*ROOT.glob("tests/install/consumer/*"), *ROOT.glob("examples/saxpy.*")]:
        shutil.copy(file, ".")
    os.replace("embedded.c.in", "embedded.c")  # not a .c file here, where its header does not exist
    os.makedirs("kernels/shared headers", exist_ok=True)
    Path("kernels/answer.cl").write_text('#include "near.h"\nkernel void answer(global int *x) { *x = SCALE * VALUE; }\n')
    Path("kernels/near.h").write_text("#include <far.h>\n")
    Path("kernels/shared headers/far.h").write_text("#define VALUE 21\n")


def check_embedded(*build):
    """The program needs no kernel file, follows an include of an include, and outlives that one's removal."""

    def answer():
        os.rename("kernels", "hidden")
        printed = call("build/embedded")
        os.rename("hidden", "kernels")
        return printed

    assert answer() == "42\n"
    built = os.stat("build/embedded").st_mtime_ns
    call(*build)
    assert os.stat("build/embedded").st_mtime_ns == built
    Path("kernels/shared headers/far.h").write_text("#define VALUE 50\n")
    call(*build)
    assert answer() == "100\n"
    Path("kernels/near.h").write_text("#define VALUE 4\n")
    os.remove("kernels/shared headers/far.h")
    call(*build)
    assert answer() == "8\n"


def check_program(program, shared):
    assert ("libferry.so" in call("objdump", "--private-headers", program)) == shared
    assert "saxpy: 0 of" in call(program)


def check_pkg_config(prefix):
    lay_out_consumer()
    path = str(next(prefix.glob("**/pkgconfig")))
    call("sh", "-c", "cc saxpy.c $(pkg-config --cflags --libs ferry) -Wl,-rpath,$(pkg-config --variable=libdir ferry) "
         "-o shared", PKG_CONFIG_PATH=path)
    check_program("./shared", shared=True)
    call("sh", "-c", "cc saxpy.c $(pkg-config --cflags --libs --static ferry | sed 's/-lferry/-l:libferry.a/') "
         "-o static", PKG_CONFIG_PATH=path)
    check_program("./static", shared=False)
    version = call("pkg-config", "--modversion", "ferry", PKG_CONFIG_PATH=path)
    assert call(prefix / "bin/ferry", "--version") == f"ferry {version}"
    assert (prefix / "share/man/man1/ferry.1").read_text().startswith(".TH FERRY 1")


def check_cmake(prefix, generator):
    """The installed tree is moved first."""
    lay_out_consumer()
    moved = prefix.rename(WORK / "moved here")
    try:
        call("cmake", "-B", "build", "-G", generator, f"-DCMAKE_PREFIX_PATH={moved}")
        assert "kernel void saxpy(" in call("cmake", "--build", "build")
        check_program("build/saxpy", shared=True)
        check_program("build/saxpy_static", shared=False)
        check_embedded("cmake", "--build", "build")
    finally:
        moved.rename(prefix)


def check_subproject(wrap, library):
    lay_out_consumer()
    os.makedirs("subprojects", exist_ok=True)
    Path("subprojects/ferry.wrap").write_text(f"{wrap}\n[provide]\ndependency_names = ferry\n")
    call("meson", "setup", "build", "--force-fallback-for=ferry", f"--default-library={library}")
    call("ninja", "-C", "build")
    check_program("build/saxpy", shared=library == "shared")
    check_embedded("ninja", "-C", "build")
    assert not list(Path("build").glob("subprojects/*/examples"))
    assert list(Path("build").glob("subprojects/*/src/cli"))
    for part in ["cuda", "fft"]:
        assert not list(Path("build").glob(f"subprojects/*/src/{part}/libferry-*")), f"{part} was built unasked"


def test_pkg_config_finds_a_clone_that_was_installed():
    check_pkg_config(installed("clone"))


def test_cmake_finds_a_clone_that_was_installed():
    check_cmake(installed("clone"), "Unix Makefiles")


def test_meson_takes_a_git_url_as_a_subproject():
    check_subproject(f"[wrap-git]\ndirectory = {tarball_folder()}\nurl = {clone().as_uri()}\nrevision = HEAD\n", "shared")


def test_cmake_and_meson_build_cuda_with_a_ferry_that_was_moved():
    prefix = installed("clone")
    if not (prefix / "bin/ferry-cc").exists():
        raise Skip("clang 19 and its LLVM are not installed")
    for file in [*ROOT.glob("tests/install/cuda_consumer/*"), ROOT / "examples/histogram.cu"]:
        shutil.copy(file, ".")
    call("meson", "setup", "meson", PKG_CONFIG_PATH=str(next(prefix.glob("**/pkgconfig"))),
         PATH=f"{prefix}/bin:{os.environ['PATH']}")
    call("ninja", "-C", "meson")
    assert "right" in call("meson/histogram")
    moved = prefix.rename(WORK / "moved here")
    try:
        call("cmake", "-B", "cmake", f"-DCMAKE_PREFIX_PATH={moved}")
        call("cmake", "--build", "cmake")
        assert "right" in call("cmake/histogram")
    finally:
        moved.rename(prefix)


def test_pkg_config_finds_a_tarball_that_was_installed():
    check_pkg_config(installed("tarball"))


def test_cmake_finds_a_tarball_that_was_installed():
    check_cmake(installed("tarball"), "Ninja")


def test_meson_takes_a_tarball_as_a_subproject():
    digest = Path(f"{tarball()}.sha256sum").read_text().split()[0]
    check_subproject(f"[wrap-file]\ndirectory = {tarball_folder()}\nsource_url = {tarball().as_uri()}\n"
                     f"source_filename = {tarball().name}\nsource_hash = {digest}\n", "static")


run_cases(globals())
