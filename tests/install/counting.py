"""The last line of scripts/test."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import run_cases

PASSED = "[ RUN      ] good\n[       OK ] good\n"
FAILED = "[ RUN      ] bad\n[  FAILED  ] bad\n"
SKIPPED = "[ RUN      ] absent\n[  SKIPPED ] absent\n"
UNFINISHED = "[ RUN      ] stuck\n"


def count(*programs):
    runs = [json.dumps({"name": "program", "result": result, "stdout": text}) for result, text in programs]
    Path("log.json").write_text("\n".join(runs))
    done = subprocess.run([sys.executable, ROOT / "scripts/count_tests.py", "log.json"], capture_output=True, text=True)
    return done.returncode, done.stdout.splitlines()[-1]


def test_cases_are_counted_one_by_one():
    assert count(("OK", PASSED * 3 + SKIPPED), ("OK", "an example\n"), ("SKIP", "")) == (0, "4 passed, 0 failed, 2 skipped")


def test_the_summary_does_not_count_a_failure_again():
    summary = "[  PASSED  ] 1 test(s).\n[  FAILED  ] 1 test(s), listed below:\n[  FAILED  ] bad\n"
    assert count(("FAIL", FAILED + PASSED + summary)) == (1, "1 passed, 1 failed")


def test_a_program_that_times_out_or_crashes_is_a_failure():
    assert count(("TIMEOUT", PASSED + UNFINISHED)) == (1, "1 passed, 1 failed")
    assert count(("FAIL", PASSED), ("FAIL", None)) == (1, "1 passed, 2 failed")


def test_a_program_that_exits_with_success_inside_a_case_is_a_failure():
    assert count(("OK", PASSED + UNFINISHED)) == (1, "1 passed, 1 failed")


def test_a_run_without_tests_is_no_success():
    assert count() == (1, "0 passed, 0 failed")


run_cases(globals())
