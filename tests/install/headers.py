"""Each public header compiles alone, and the public macros compile, without a warning."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import Skip, run_cases

INCLUDE = ROOT / "include"
WARNINGS = ["-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Wcast-qual", "-Wshadow", "-Werror"]
WARNINGS_OF = {"c": WARNINGS, "c++": [*WARNINGS, "-Wold-style-cast"]}


def check(compiler, language, standard):
    if not shutil.which(compiler):
        raise Skip(f"{compiler} is not installed")
    units = [Path(__file__).resolve().parent / "macros.c"]
    for number, header in enumerate(sorted(INCLUDE.glob("**/*.h"))):
        line = f"#include <{header.relative_to(INCLUDE)}>\n"
        units.append(Path(f"{number}-{header.stem}.c"))
        units[-1].write_text(line + line + "extern int not_empty;\n")
    assert len(units) > 2
    flags = ["-x", language, f"-std={standard}", *WARNINGS_OF[language], "-fsyntax-only", f"-I{INCLUDE}"]
    result = subprocess.run([compiler, *flags, *units], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_gcc_takes_them_as_c11():
    check("gcc", "c", "c11")


def test_clang_takes_them_as_c11():
    check("clang", "c", "c11")


def test_gcc_takes_them_as_cpp17():
    check("g++", "c++", "c++17")


def test_clang_takes_them_as_cpp17():
    check("clang++", "c++", "c++17")


def test_a_complex_number_is_not_taken_for_a_real_one():
    calls = [
        "ferry_gemm(s, {}, {}, .m = 1)",
        "ferry_gemm_batch(s, 2, {}, {}, .m = 1)",
        "ferry_spmv_scaled(s, {}, {}, .rows = 1)",
        "ferry_random_uniform(s, FERRY_F32, x, 1, {}, {}, .seed = 1)",
        "ferry_random_normal(s, FERRY_F32, x, 1, {}, {}, .seed = 1)",
    ]
    body = "".join(f"{call.format('z', 1)};\n{call.format(1, 'w')};\n" for call in calls)
    source = f"#include <ferry.h>\nvoid f(ferry_stream *s, float *x, float _Complex z, double _Complex w) {{\n{body}}}\n"
    flags = ["-x", "c", "-std=c11", "-fsyntax-only", f"-I{INCLUDE}", "-"]
    result = subprocess.run(["cc", *flags], input=source, capture_output=True, text=True)
    errors = [line for line in result.stderr.splitlines() if "error" in line and "must be real" in line]
    assert len(errors) == 2 * len(calls), result.stderr


run_cases(globals())
