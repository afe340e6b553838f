"""What the command's tests share. Each is run as: python3 TEST.py PATH/TO/ferry"""

import os
import subprocess
import sys
from pathlib import Path

try:
    import numpy as np
except ImportError:
    # A distribution's NumPy belongs to its own Python, which need not be the first on the PATH.
    SYSTEM_PYTHON = "/usr/bin/python3"
    if sys.executable != SYSTEM_PYTHON and os.path.exists(SYSTEM_PYTHON):
        os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
    print("NumPy is not installed")
    sys.exit(77)

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
from support.cases import Skip, require_report, run_cases

FERRY = Path(sys.argv[1]).resolve()
KERNELS = HERE / "kernels.cl"
BODY = np.dtype([("tag", "i1"), ("id", "i4"), ("position", "f4", (2,))], align=True)
HELD = ["any", "bytes", "ints", "halves", "floats", "pairs", "triples", "bodies"]


def ferry(*words, code=0, says=(), **options):
    """Checks the exit code and that standard error holds each of `says`. Returns standard output."""
    options.setdefault("stdout", subprocess.PIPE)
    done = subprocess.run([FERRY, *words], stderr=subprocess.PIPE, timeout=300, **options)
    errors = done.stderr.decode(errors="replace")
    assert done.returncode == code, f"{words} exited with {done.returncode}: {errors}"
    assert all(part in errors for part in says), f"{says} not all in: {errors}"
    assert "src/cli" not in errors and "still alive" not in errors, errors
    return done.stdout.decode() if done.stdout else ""


def run(kernel, words, **options):
    return ferry("run", KERNELS, kernel, *words.split(), **options)


def hold(name, value, *words, **options):
    """Gives `value` to one parameter of the kernel that does nothing."""
    others = [f"{other}=null" for other in HELD if other != name]
    return ferry("run", KERNELS, "hold", "--grid=1", f"{name}={value}", *others, *words, **options)


def assert_same(actual, expected):
    assert actual.dtype == expected.dtype, (actual.dtype, expected.dtype)
    assert actual.shape == expected.shape, (actual.shape, expected.shape)
    assert np.array_equal(actual, expected), (actual, expected)
