"""Runs a Python test file's test_* functions, and reports them in CMocka's words so that one count covers both."""

import os
import subprocess
import sys
import tempfile
import traceback


class Skip(Exception):
    """Raised by a test that cannot run here, with the reason."""


def require_report(ferry):
    """Skips the rest of a test if the command was built without `ferry report`."""
    if b"built without Jansson" in subprocess.run([ferry, "report", "absent.json"], capture_output=True).stderr:
        raise Skip("Ferry was built without Jansson")


def run_cases(names):
    """Each test starts in an empty folder of its own."""
    failed = False
    start = os.getcwd()
    for name, test in list(names.items()):
        if not name.startswith("test_"):
            continue
        name = name[len("test_"):]
        print(f"[ RUN      ] {name}", flush=True)
        with tempfile.TemporaryDirectory(prefix="ferry-test-") as folder:
            os.chdir(folder)
            try:
                test()
                print(f"[       OK ] {name}")
            except Skip as reason:
                print(f"[  SKIPPED ] {name}: {reason}")
            except Exception:
                traceback.print_exc(file=sys.stdout)
                print(f"[  FAILED  ] {name}")
                failed = True
            os.chdir(start)
    sys.exit(1 if failed else 0)
