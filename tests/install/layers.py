"""The check of scripts/lint that #includes point down."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import run_cases

DIAGRAM = "```\nalgorithms  cost    libraries\nmemory   program    on one row\nbase                the lowest\n```\n"
HEADERS = ["base/text.h", "base/error.h", "memory/pool.h", "program/cache.h", "cost/model.h"]


def is_refused(file, header):
    for name, text in [("docs/architecture.md", DIAGRAM), (f"src/{file}", f'#include "{header}"\n')] + [
        (f"src/{name}", "") for name in HEADERS
    ]:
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


def test_a_library_on_the_public_api_takes_only_self_contained_headers():
    assert not is_refused("algorithms/a.c", "base/text.h")
    assert is_refused("algorithms/a.c", "base/error.h")
    assert is_refused("algorithms/a.c", "memory/pool.h")
    assert is_refused("algorithms/a.c", "cost/model.h")


def test_a_folder_that_is_not_drawn_is_refused():
    assert is_refused("novel/a.c", "base/text.h")


run_cases(globals())
