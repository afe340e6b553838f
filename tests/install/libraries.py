"""Usage: libraries.py LIBFERRY.so LIBFERRY.a COMPILER..."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import Skip, run_cases

SHARED, STATIC = (Path(name).resolve() for name in sys.argv[1:3])
COMPILER = sys.argv[3:]


def output(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def symbols(library, *flags):
    rows = (line.split() for line in output("nm", "--portability", *flags, library).splitlines())
    return {row[0] for row in rows if len(row) > 1 and len(row[1]) == 1}


def declared():
    headers = "".join(path.read_text() for path in ROOT.glob("include/**/*.h"))
    return set(re.findall(r"^FERRY_API(?:_INLINE_)? [^;(]*?\(?(ferry_\w+)\)?\(", headers, re.MULTILINE))


def skip_if_instrumented():
    if any(re.match(r"__(\w*san_|gcov|llvm_)", name) for name in symbols(STATIC)):
        raise Skip("the library is instrumented")


def check_exports(exported):
    assert "ferry_open_at" in declared()
    assert exported <= declared(), f"exported but not public: {sorted(exported - declared())}"
    assert declared() <= exported, f"public but not exported: {sorted(declared() - exported)}"


def test_the_shared_library_exports_the_public_functions_and_no_more():
    skip_if_instrumented()
    check_exports(symbols(SHARED, "--dynamic", "--defined-only"))


def test_the_static_library_exports_the_public_functions_and_no_more():
    skip_if_instrumented()
    check_exports(symbols(STATIC, "--extern-only", "--defined-only"))


def test_the_shared_library_has_a_soname_and_needs_only_the_c_library():
    skip_if_instrumented()
    dynamic = output("objdump", "--private-headers", SHARED)
    assert re.search(r"SONAME\s+libferry\.so\.\d+$", dynamic, re.MULTILINE)
    needed = re.findall(r"NEEDED\s+(\S+)", dynamic)
    assert needed and all(re.match(r"(libc|libdl|libpthread|ld)[.-]", name) for name in needed), needed


def test_a_static_program_may_use_the_inner_names_for_itself():
    skip_if_instrumented()
    assert {"error_set_list", "text_format_list"} <= symbols(STATIC)
    Path("main.c").write_text("""
        #include <ferry.h>
        #include <stdio.h>
        int error_set_list(void) { return 40; }
        int text_format_list = 2;
        int main(void)
        {
            ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "answer %d", error_set_list() + text_format_list);
            return puts(ferry_last_error()) < 0;
        }""")
    output(*COMPILER, "main.c", f"-I{ROOT}/include", STATIC, "-pthread", "-ldl", "-o", "main")
    assert output("./main") == "answer 42\n"


def test_pkg_config_finds_the_headers_of_a_build_that_is_not_installed():
    flags = output("pkg-config", "--cflags", SHARED.parents[1] / "meson-uninstalled" / "ferry-uninstalled.pc")
    Path("main.c").write_text("#include <ferry.h>\n")
    found = output(*COMPILER, *shlex.split(flags), "-E", "main.c")
    assert Path(re.findall(r'"(.*/ferry\.h)"', found)[0]).resolve() == ROOT / "include" / "ferry.h"


run_cases(globals())
