"""What these tests share. Each is run as: python3 TEST.py PATH/TO/ferry MOCK-DRIVER [FAULTY-LOADER]"""

import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from support.cases import Skip, run_cases

FERRY, MOCK_DRIVER, *FAULTY_LOADER = (Path(word).resolve() for word in sys.argv[1:])


def ferry(*words, code, variables, program=FERRY, **options):
    """Checks the exit code. Returns standard output and standard error together."""
    done = subprocess.run([program, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=500,
                          env=variables, text=True, errors="replace", **options)
    assert done.returncode == code, f"{words} exited with {done.returncode}:\n{done.stdout}"
    return done.stdout


def assert_says(output, *parts):
    for part in parts:
        assert part in output, f"no '{part}' in:\n{output}"


def launches_that(behaviour):
    """The variables that put the faulty loader in."""
    if not FAULTY_LOADER:
        raise Skip("the faulty loader needs libOpenCL.so to link with")
    return {"FERRY_OPENCL_LIBRARY": str(FAULTY_LOADER[0]), "MOCK_LAUNCH": behaviour}
