"""`ferry selftest` passes on a sound device, and fails on one that is not."""

import os
import re

from harness import assert_says, ferry, launches_that, run_cases

WITHOUT_KERNELS = {"memory/fill", "staged/fill"}


def selftest(*words, code, **variables):
    """Returns the output, and each check's verdict."""
    output = ferry("selftest", *words, code=code, variables={**os.environ, **variables})
    found = re.findall(r"^(ok|FAILED|skipped) +(\S+/\S+)", output, re.MULTILINE)
    verdicts = {name: verdict for verdict, name in found}
    assert len(verdicts) == len(found), output
    return output, verdicts


def test_sound_device_passes():
    """All of it compiles for a minute on pocl, so by default only the memory and one algorithm are run."""
    for only in [""] if os.environ.get("FERRY_TEST_ALL") == "1" else ["memory/", "staged/", "portable/transpose"]:
        output, verdicts = selftest("--only", only, code=2 if only == "staged/" and is_discrete() else 0)
        if verdicts:
            assert_says(output, "\ndevice ", "\ndriver ", f"{list(verdicts.values()).count('ok')} passed, 0 failed")
            assert all(only in name for name in verdicts), output


def is_discrete():
    return " shared, " not in selftest("--only=memory/fill", code=0)[0]


def test_every_check_notices_kernels_that_do_nothing():
    only = "" if os.environ.get("FERRY_TEST_ALL") == "1" else "memory/m"
    output, verdicts = selftest("--only", only, code=1, **launches_that("drop"))
    assert {"memory/mapped", "memory/managed", "memory/mirror"} <= set(verdicts), output
    assert {name for name in verdicts if verdicts[name] == "ok"} <= WITHOUT_KERNELS, output
    assert_says(output, "values are wrong. The first, at ", "bug report")


def test_wrong_algorithm_fails():
    output, verdicts = selftest("--only=portable/transpose", code=1, **launches_that("drop"))
    assert verdicts == {"portable/transpose": "FAILED"}, output


def test_checks_go_on_after_a_crash():
    output, verdicts = selftest("--only=memory/", code=1, **launches_that("crash"))
    assert [verdicts[f"memory/{name}"] for name in ("device", "fill", "pinned")] == ["FAILED", "ok", "FAILED"], output
    assert_says(output, "crashed (Killed) in this check")
    assert output.count("\ndevice ") == 1, output


def test_hang_ends():
    output, _ = selftest("--only=memory/pinned", "--timeout=2", code=1, **launches_that("hang"))
    assert_says(output, "hung for 2 s")


def test_refused_launch_is_reported():
    output, _ = selftest("--only=memory/pinned", code=1, **launches_that("refuse"))
    assert_says(output, "CL_INVALID_OPERATION", "0 passed, 1 failed")


def test_mistakes():
    assert_says(selftest("--device=nonesuch", code=1)[0], "no device matches 'nonesuch'", "ferry doctor")
    assert_says(selftest("--only=nonesuch", code=2)[0], "no check for this device has 'nonesuch'")
    assert_says(selftest("--timeout=0", code=2)[0], "more than 0")


run_cases(globals())
