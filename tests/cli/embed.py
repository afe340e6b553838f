"""ferry embed. tests/program/bundle.c builds what it packs, and tests/install/consumers.py runs it from build systems."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import FERRY, HERE, Skip, ferry, np, run_cases

KERNEL = "kernel void k(global int *x) { *x = 1; }\n"


def embed(*words, **options):
    """With no OpenCL in reach."""
    return ferry("embed", *words, env={**os.environ, "FERRY_OPENCL_LIBRARY": "/no/loader"}, **options)


def bytes_in(header, name):
    """As a C compiler sees them."""
    Path("show.c").write_text(f'#include "{header}"\n#include "{header}"\n#include <stdio.h>\n'
                              f"int main(void) {{ return !fwrite({name}, sizeof {name}, 1, stdout); }}\n")
    subprocess.run(["cc", "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "show.c", "-o", "show"], check=True)
    return subprocess.run(["./show"], check=True, capture_output=True).stdout


def test_any_text_and_any_file_name_stay_data():
    name = b'9 *\xff"??\n#error x\\.cl'
    body = b'// */ ??/ " \\x41 %s \xc3\xa9 \xff\n' * 4000 + KERNEL.encode()
    os.mkdir("a*")
    Path(os.fsdecode(b"a*/" + name)).write_bytes(body)
    embed(b"a*/" + name, "-o", "k.h", '-DTEXT="*/"')
    held = bytes_in("k.h", "file_9________error_x__cl")
    assert body in held and b"a*/" + name in held and b'#define TEXT "*/"' in held
    assert embed(b"a*/" + name, '-DTEXT="*/"') == Path("k.h").read_text()


def test_the_array_is_named_after_the_file_or_as_asked():
    for file, name in [("my-blur.cl", "my_blur_cl"), ("int", "int_cl")]:
        Path(file).write_text(KERNEL)
        assert f" {name}[] = " in embed(file)
    assert " Blur2[] = " in embed("int", "--name=Blur2")
    for name in ["", "2x", "x[1]; int y"]:
        embed("int", "--name", name, code=2, says=["no name in C"])


def test_spirv_is_embedded_whole_and_checked():
    module = (HERE.parent / "program" / "spirv" / "kernels.spv").read_bytes()
    Path("k.spv").write_bytes(module)
    embed("k.spv", "-o", "k.h")
    assert module in bytes_in("k.h", "k_spv")
    Path("k.spv").write_bytes(module[:-8])
    embed("k.spv", code=1, says=["k.spv: ", "cut short"])


def test_run_takes_spirv_where_the_device_does():
    module = HERE.parent / "program" / "spirv" / "kernels.spv"
    if "does not take" in subprocess.run([FERRY, "build", module], capture_output=True, text=True).stderr:
        raise Skip("the driver does not take SPIR-V")
    ferry("run", module, "numbers", *"--grid=1 out=zeros:4 whole=-1 count=4000000000 small=-2 narrow=3".split(),
          "--output", "out=out.npy")
    assert np.load("out.npy").tolist() == [-1, 4000000000, -2, 3]


def test_make_and_ninja_follow_the_depfile():
    folder = Path("a b#c$(d):e")
    folder.mkdir()
    Path("k.cl").write_text('#include "x.h"\n#include <ferry/random.h>\n')
    (folder / "x.h").write_text(KERNEL)
    embed("k.cl", "-I", folder, "-o", "k.h", "--depfile", "k.d")
    Path("Makefile").write_text("k.h:\n\t@echo stale\ninclude k.d\n")
    Path("build.ninja").write_text("rule r\n command = echo stale && touch k.h\n depfile = k.d\nbuild k.h: r\n")
    for tool in ["ninja", "make"]:
        if not shutil.which(tool):
            raise Skip(f"{tool} is not installed")

        def is_stale():
            return "stale" in subprocess.run([tool], check=True, capture_output=True, text=True).stdout

        os.utime(folder / "x.h", (1, 1))
        is_stale()
        assert not is_stale()
        os.utime(folder / "x.h", (2**32 - 1, 2**32 - 1))
        assert is_stale()


def test_a_path_that_make_would_take_for_a_command_is_refused():
    for name in ["a;b.h", "a=b.h", "a\tb.h"]:
        Path(name).write_text(KERNEL)
        Path("k.cl").write_text(f'#include "{name}"\n')
        embed("k.cl", "-o", "k.h", "--depfile", "k.d", code=1, says=["cannot name", name])
    assert not list(Path().glob("k.[hd]")) and not list(Path().glob(".ferry*"))


def test_a_failure_replaces_nothing():
    Path("k.cl").write_text('\n#include "x.h"\n')
    Path("k.h").write_text("earlier")
    embed("k.cl", "-o", "k.h", code=1, says=["k.cl:2: cannot find 'x.h'"])
    Path("x.h").write_text(KERNEL)
    embed("k.cl", "-o", "./x.h", code=2, says=["one of the sources"])
    embed("k.cl", "-o", "k.h", "--depfile", "k.cl", code=2, says=["one of the sources"])
    embed("k.cl", "-o", "k.h", "--depfile", "./k.h", code=2, says=["both"])
    embed("k.cl", "-o", "k.h", "--depfile", "none/k.d", code=1, says=["none/k.d"])
    embed("k.cl", "--depfile", "k.d", code=2, says=["needs -o"])
    embed("k.cl", "--device", "cpu", code=2, says=["every device"])
    embed(code=2, says=["name a .cl"])
    assert Path("k.h").read_text() == "earlier" and Path("x.h").read_text() == KERNEL
    assert sorted(os.listdir()) == ["k.cl", "k.h", "x.h"]


def test_a_missing_header_under_an_if_is_a_warning():
    Path("k.cl").write_text('#ifdef MORE\n#include "more.h"\n#endif\n' + KERNEL)
    assert re.search(r"k_cl\[\]", embed("k.cl", says=["warning", "k.cl:2: cannot find 'more.h'"]))


run_cases(globals())
