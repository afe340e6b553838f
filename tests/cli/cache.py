"""ferry cache, and the files of 1.0 that the command opens."""

import json
import os
import shutil
from pathlib import Path

from harness import FERRY, HERE, ferry, require_report, run_cases

RELEASED = HERE.parent / "released" / "1.0"
KEY = "0123456789abcdef" * 4


def cached(*words, folder="cache", **options):
    return ferry(*words, env={**os.environ, "FERRY_CACHE_DIR": folder}, **options)


def counts(*words):
    """With no OpenCL in reach."""
    variables = {**os.environ, "FERRY_CACHE_DIR": "cache", "FERRY_OPENCL_LIBRARY": "/no/loader"}
    shown = json.loads(ferry("cache", *words, "--json", env=variables))
    return shown["program_count"], shown["value_count"]


def fill():
    Path("k.cl").write_text("kernel void k(global int *x) { *x = 1; }")
    cached("build", "k.cl")
    for value in RELEASED.glob("*.value.ferry"):
        shutil.copy(value, "cache")


def test_entries_are_counted_and_programs_are_cleared_before_tuning():
    fill()
    assert counts() == (1, 3)
    shown = json.loads(cached("cache", "--json"))
    assert shown["program_bytes"] + shown["value_bytes"] == sum(f.stat().st_size for f in Path("cache").iterdir())
    assert "compiled programs: 1," in cached("cache")
    assert "clear --all" in cached("cache", "clear")
    assert counts() == (0, 3)
    assert counts("clear", "--all") == (0, 0)
    assert os.listdir("cache") == []


def test_clearing_leaves_all_that_is_not_an_entry():
    fill()
    files = ["thesis.ferry", KEY, f"{KEY}.ferry.bak", f"{KEY}0.ferry", f"{KEY}.ferry.unfinished-in-use"]
    for name in files:
        Path("cache", name).write_text("mine")
    Path("cache", f"{KEY}.value.ferry").mkdir()
    Path("cache", f"{KEY}.value.ferry", f"{KEY}.ferry").write_text("mine")
    Path("cache", f"{KEY}.ferry").symlink_to("../k.cl")
    orphan = Path("cache", f"{KEY}.ferry.unfinished-orphan")
    orphan.touch()
    os.utime(orphan, (0, 0))
    cached("cache", "clear", "--all")
    assert sorted(os.listdir("cache")) == sorted([*files, f"{KEY}.value.ferry", f"{KEY}.ferry"])
    assert Path("cache", f"{KEY}.value.ferry", f"{KEY}.ferry").exists() and Path("k.cl").exists()


def test_a_cache_that_is_missing_or_off_is_not_made():
    assert counts() == counts("clear") == (0, 0)
    assert "is off" in cached("cache", "clear", folder="off")
    assert json.loads(cached("cache", "--json", folder="off"))["path"] is None
    assert json.loads(cached("cache", "--json", folder='a"\\\n'))["path"] == 'a"\\\n'
    assert os.listdir() == []


def test_mistakes_and_a_shared_folder_remove_nothing():
    fill()
    cached("cache", "claer", code=2, says=["'claer'"])
    cached("cache", "--all", code=2, says=["goes with clear"])
    cached("cache", "clear", "more", code=2, says=["'more'"])
    os.chmod("cache", 0o777)
    cached("cache", "clear", code=1, says=["another user"])
    os.chmod("cache", 0o700)
    assert counts() == (1, 3)


def test_a_trace_of_1_0_opens_whole_and_a_newer_one_is_refused():
    require_report(FERRY)
    ferry("report", RELEASED / "trace.json")
    page = Path("report.html").read_text()
    events = json.loads((RELEASED / "trace.json").read_text())["traceEvents"]
    assert all(event["name"] in page for event in events if event["ph"] == "X")
    Path("newer.json").write_text((RELEASED / "trace.json").read_text().replace('"version":1', '"version":2'))
    ferry("report", "newer.json", code=1, says=["newer.json", "version 2", "newer Ferry"])
    assert Path("report.html").read_text() == page


run_cases(globals())
