"""scripts/abi.py lets a small library grow, and catches each way of breaking it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "scripts"))
import abi

HEADER = """
#define FERRY_MOST 8
#define ferry_go(x) ferry_go_at(x)
typedef struct ferry_handle ferry_handle;
typedef enum ferry_mode { FERRY_A, FERRY_B } ferry_mode;
typedef struct ferry_point { long x; } ferry_point;
/* Ferry may add members at the end. */
typedef struct ferry_info { long size; } ferry_info;
typedef struct ferry_options { long struct_size; long first; int last; } ferry_options;
"""
SOURCE = """
#include "include/ferry.h"
#include "ferry.h"
int ferry_go_at(ferry_handle *h, ferry_options *o, ferry_info *i, ferry_point *p, ferry_mode m) { return !h; }
int ferry_stop(int code) { return code; }
"""
PRIVATE_HEADER = "struct ferry_handle { int inner; };"
GROWTH = [
    ("int last;", "int last; long later;"),
    ("long size;", "long size; int later;"),
    ("FERRY_B", "FERRY_B, FERRY_C"),
    ("int inner;", "long other; int inner;"),
    ("int ferry_stop", "int ferry_more(void) { return 1; } int ferry_stop"),
]
BREAKS = [
    ("long first;", "long earlier; long first;"),
    ("long first; int last;", "double first; int last; long later;"),
    ("int last;", "int last; int in_padding;"),
    ("long first;", "long renamed;"),
    ("long x;", "long x; long y;"),
    ("FERRY_A, FERRY_B", "FERRY_B, FERRY_A"),
    ("FERRY_MOST 8", "FERRY_MOST 9"),
    ("#define ferry_go(x)", "#define ferry_run(x)"),
    ("int ferry_stop", "static int ferry_stop"),
    ("(int code)", "(long code)"),
]


def build(folder, old="", new="") -> tuple[dict[str, Path], list[Path]]:
    (folder / "include").mkdir(exist_ok=True)
    (folder / "include/ferry.h").write_text(HEADER.replace(old, new))
    (folder / "ferry.h").write_text(PRIVATE_HEADER.replace(old, new))
    (folder / "toy.c").write_text(SOURCE.replace(old, new))
    subprocess.run(["gcc", "-g", "-shared", "-fPIC", "toy.c", "-o", "toy.so"], cwd=folder, check=True)
    return {"toy": folder / "toy.so"}, [folder / "include"]


class Changes(unittest.TestCase):
    def test_growth_passes_and_every_break_fails(self):
        with tempfile.TemporaryDirectory() as name:
            release = Path(name) / "1.0"
            abi.record(*build(Path(name)), release)
            for change in GROWTH + BREAKS:
                with self.subTest(change):
                    self.assertEqual(abi.check(*build(Path(name), *change), [release]), change in GROWTH)

    def test_each_release_stays_in_force(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            releases = [folder / "1.0", folder / "1.1", folder / "1.2"]
            abi.record(*build(folder), releases[0])
            abi.record(*build(folder, *GROWTH[0]), releases[1])
            self.assertTrue(abi.check(*build(folder, *GROWTH[0]), releases[:2]))
            self.assertFalse(abi.check(*build(folder), releases[:2]))
            abi.record(*build(folder, *BREAKS[0]), releases[2])
            self.assertFalse(abi.check(*build(folder, *BREAKS[0]), [releases[0], releases[2]]))


if __name__ == "__main__":
    unittest.main()
