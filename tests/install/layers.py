"""The check of scripts/lint that #includes and calls point down."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import run_cases

DIAGRAM = "```\nalgorithms  cost    libraries\npipeline\nmemory   program    on one row\nbase    the lowest\n```\n"
HEADERS = ["base/text.h", "base/error.h", "memory/pool.h", "program/cache.h", "cost/model.h"]
PROJECT = {
    "docs/architecture.md": DIAGRAM,
    "include/ferry.h": "#define ferry_grab() ferry_take(1)\n#define ferry_take(n) \\\n    ferry_take_at(0, n)\n",
    "src/memory/take.c": "void *ferry_take_at(int site,\n                    int n)\n{\n}\n",
    **{f"src/{name}": "" for name in HEADERS},
}


def is_refused(file, header):
    return is_code_refused(file, f'#include "{header}"\n')


def is_code_refused(file, code):
    for name, text in {**PROJECT, f"src/{file}": code}.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    run = subprocess.run([sys.executable, ROOT / "scripts/check_layers.py", "."], capture_output=True, text=True)
    assert not run.stderr, run.stderr
    return f"src/{file}:" in run.stdout and run.returncode == 1


def test_an_include_may_only_point_down():
    assert not is_refused("memory/a.c", "base/error.h")
    assert not is_refused("memory/a.c", "memory/pool.h")
    assert is_refused("memory/a.c", "program/cache.h")
    assert is_refused("base/a.c", "memory/pool.h")
    assert is_refused("base/a.c", "../memory/pool.h")


def test_a_call_of_a_public_function_may_only_point_down():
    for call in ("    ferry_take_at(0, 1);", "    ferry_take(1);", "    ferry_grab();"):
        assert not is_code_refused("cost/a.c", call)
        assert not is_code_refused("memory/a.c", call)
        assert is_code_refused("program/a.c", call)
        assert is_code_refused("base/a.c", call)
    assert not is_code_refused("base/a.c", '/* ferry_take(1) */ puts("Call ferry_take(1).");')


def test_a_library_on_the_public_api_takes_only_self_contained_headers():
    assert not is_refused("algorithms/a.c", "base/text.h")
    assert is_refused("cost/a.c", "base/error.h")
    assert is_refused("algorithms/a.c", "memory/pool.h")
    assert is_refused("algorithms/a.c", "cost/model.h")


def test_a_folder_that_is_not_drawn_is_refused():
    assert is_refused("novel/a.c", "base/text.h")


run_cases(globals())
