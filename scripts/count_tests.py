"""Usage: count_tests.py TESTLOG.json

Counts the single cases in a run of `meson test`, and exits with 1 unless some passed and none failed.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path


def outcomes(program: str, result: str, output: str) -> list[tuple[str, str]]:
    """The name and outcome of each case. A program that does not report cases is one case."""
    cases = []
    # A case that started and never reported was running when the program crashed or timed out.
    for report in output.split("[ RUN      ] ")[1:]:
        verdict = re.search(r"\[ +(OK|SKIPPED|FAILED) +\]", report)
        outcome = {"OK": "passed", "SKIPPED": "skipped"}.get(verdict[1] if verdict else "", "failed")
        name = report.partition("\n")[0]
        cases.append((f"{program}: {name}", outcome))

    whole = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not cases or (whole == "failed" and all(outcome != "failed" for _, outcome in cases)):
        cases.append((f"{program} ({result})", whole))
    return cases


def main(log: Path) -> int:
    cases = []
    for line in log.read_bytes().splitlines():
        run = json.loads(line)
        cases += outcomes(run["name"], run["result"], run.get("stdout") or "")
    for name, outcome in cases:
        if outcome != "passed":
            print(f"{outcome}: {name}")
    total = Counter(outcome for _, outcome in cases)
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 0 if total["passed"] and not total["failed"] else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
