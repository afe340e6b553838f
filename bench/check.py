#!/usr/bin/env python3
"""What check mode costs: runs the examples and the tests of correct use with FERRY_CHECK=1 and without, in turns.

Exits with 1 if a program fails, or takes over three times as long when it is checked.
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

TARGET = 3.0
SKIPPED = 77
# These open no device, choose their own driver or mode, or repeat another suite.
LEFT_OUT = {"base", "check", "every_kernel", "faults", "fuzz", "icd", "install"}


@dataclass(frozen=True)
class Program:
    name: str
    suite: str
    command: list[str]
    variables: dict[str, str]
    folder: str


@dataclass(frozen=True)
class Seconds:
    elapsed: float
    processor: float


def list_programs(build: Path) -> list[Program]:
    tests = json.loads((build / "meson-info" / "intro-tests.json").read_text())
    return [
        Program(test["name"], test["suite"][0].partition(":")[2], test["cmd"], test["env"], test["workdir"] or str(build))
        for test in tests
    ]


def processor_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(program: Program, checked: bool) -> Seconds:
    variables = {**os.environ, **program.variables, "FERRY_CHECK": str(int(checked))}
    began, used = time.perf_counter(), processor_seconds_of_children()
    subprocess.run(program.command, env=variables, cwd=program.folder, capture_output=True, check=True)
    return Seconds(time.perf_counter() - began, processor_seconds_of_children() - used)


def median_of(runs: list[Seconds]) -> Seconds:
    return Seconds(statistics.median(run.elapsed for run in runs), statistics.median(run.processor for run in runs))


def measure(program: Program, rounds: int) -> tuple[Seconds, Seconds]:
    """Plain, then checked. One more round goes first and is dropped, since compiling would swamp the difference."""
    pairs = [(run_once(program, False), run_once(program, True)) for _ in range(1 + rounds)][1:]
    return median_of([plain for plain, _ in pairs]), median_of([checked for _, checked in pairs])


def compare(plain: float, checked: float) -> str:
    return f"{plain:8.3f} {checked:8.3f} {checked / plain:6.2f}x"


def report(program: Program, rounds: int, by_processor: bool) -> bool:
    """Prints the program's row. False if it fails or misses the target."""
    try:
        plain, checked = measure(program, rounds)
    except subprocess.CalledProcessError as error:
        if error.returncode == SKIPPED:
            print(f"{program.name:28} skipped")
            return True
        print(f"{program.name:28} FAILS\n{(error.stdout + error.stderr).decode(errors='replace')}")
        return False
    ratio = checked.processor / plain.processor if by_processor else checked.elapsed / plain.elapsed
    print(
        f"{program.name:28} {compare(plain.elapsed, checked.elapsed)} | {compare(plain.processor, checked.processor)}",
        f"({'meets' if ratio <= TARGET else 'MISSES'} {TARGET:.2f})",
        flush=True,
    )
    return ratio <= TARGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Meson folder with the tests built, such as build/test")
    parser.add_argument("names", nargs="*", help="suites or tests, such as examples or memory/mapped; default all")
    parser.add_argument("--rounds", type=int, default=3, help="timed runs on each side, of which the median counts")
    parser.add_argument("--processor", action="store_true", help="judge by processor time, for a busy machine")
    options = parser.parse_intermixed_args()
    if options.rounds < 1:
        parser.error("--rounds takes 1 or more")
    try:
        programs = list_programs(options.build.resolve())
    except OSError as error:
        parser.error(f"{options.build} is no Meson folder ({error.strerror}). scripts/test makes build/test.")
    for name in options.names:
        if not any(name in (program.name, program.suite) for program in programs):
            parser.error(f"there is no suite or test '{name}'")
    wanted = set(options.names) or {program.suite for program in programs} - LEFT_OUT

    print(f"{'seconds':28} {'plain':>8} {'checked':>8} {'elapsed':>7} | {'plain':>8} {'checked':>8} processor")
    met = [report(each, options.rounds, options.processor) for each in programs if wanted & {each.name, each.suite}]
    print(f"{sum(met)} of {len(met)} meet the target")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
