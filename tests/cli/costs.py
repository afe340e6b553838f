"""`ferry bench`, `ferry advise` and `ferry tune`."""

import json
import os
from pathlib import Path

from harness import ferry, np, run_cases

KERNEL = """
#ifndef STEP
#define STEP 1
#endif
kernel void count(global int *out) { out[get_global_id(0)] = STEP * get_global_id(0); }
"""
TUNE = ["tune", "count.cl", "count", "--grid=8", "out=zeros:8", "--time-limit=300"]


def test_advice_rests_on_what_bench_measured():
    small = {**os.environ, "FERRY_MEMORY_LIMIT": "1M"}
    measured = json.loads(ferry("bench", "--json", env=small))
    assert not measured["from_cache"]
    assert measured["pinned_up"]["sizes"] == [4096 << i for i in range(6)]
    assert "GFLOP/s" in ferry("bench", "--cached", env=small)

    advice = json.loads(ferry("advise", "--up", "64K", "--kernel-time", "2000ms", "--cpu-time=1s", "--json", env=small))
    expected = 2 + measured["round_trip_seconds"] + measured["pinned_up"]["seconds"][4]
    assert abs(advice["pinned"]["seconds"] - expected) < 1e-5
    assert "It never does" in ferry("advise", "--up=1K", "--kernel-time=2s", "--cpu-time=1s", env=small)
    assert "The offload pays" in ferry("advise", "--kernel-time=1s", "--cpu-time=1e6", env=small)
    assert "does not fit" in ferry("advise", "--up=2MB", env=small)


def test_amounts_that_cannot_be_read_are_refused():
    for amount in ["--up=-1", "--up=1ms", "--cpu-time=1G", "--flops=inf", "--flops=nan", "--down=M",
                   "--reuse=" + "1" * 99]:
        ferry("advise", amount, code=2, says=[amount.split("=")[0], "Write it like"])
    ferry("advise", "--cpu-time=1s", code=2, says=["describe the work"])
    ferry("advise", "--up=1", "--reuse=0", code=2, says=["at least once"])


def test_tune_shows_why_it_rejects_and_saves_the_default_output():
    Path("count.cl").write_text(KERNEL)
    said = ferry(*TUNE, "--try", "STEP=2", "--output", "out=out.npy",
                 says=["wrong", "-DSTEP=2: out differs at element 1"])
    assert said.startswith("count: the default wins") and "2 tried, 1 rejected" in said
    assert np.array_equal(np.load("out.npy"), np.arange(8))
    assert ferry("tune", "--forget", "count.cl") == ""


def test_a_winner_that_cannot_be_stored_is_still_shown():
    Path("count.cl").write_text(KERNEL)
    no_cache = {**os.environ, "FERRY_CACHE_DIR": "off"}
    assert "wins" in ferry(*TUNE, env=no_cache, code=1, says=["not remembered", "the cache is off"])


def test_tune_refuses_words_that_do_not_go_together():
    ferry("tune", code=2, says=[".cl file"])
    ferry("tune", "--library", "a.cl", code=2, says=["takes no file"])
    for word in "--round-up", "--output=x=x.npy":
        ferry("tune", "--library", word, code=2, says=["no options of a launch"])
    for word in "--count=0", "--count=0.5":
        ferry("tune", "--library", word, code=2, says=["at least 1"])
    ferry(*TUNE, "--only=scan", code=2, says=["--library"])
    ferry(*TUNE, *["--try=A=1"] * 9, code=2, says=["at most 8"])
    ferry("tune", "--library", "--only=scna", code=1, says=["'scna'", "scan"])


run_cases(globals())
