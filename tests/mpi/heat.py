"""Run in the heat example's folder as: python3 heat.py MPIRUN ON-RANKS OTHER-FORM..."""

import os
import subprocess
from pathlib import Path

from ranks import PROGRAMS, run_cases, succeeds

ON_RANKS, *OTHER_FORMS = PROGRAMS
SOURCES = os.getcwd()


def test_one_device_a_team_and_ranks_draw_the_same_picture():
    here = Path.cwd()
    for program in OTHER_FORMS:
        subprocess.run([program, here / f"{Path(program).name}.ppm"], cwd=SOURCES, check=True, timeout=120)
    for ranks in [2, 3, 4]:
        succeeds(ranks, ON_RANKS, here / f"{ranks}.ppm", cwd=SOURCES)
    pictures = [path.read_bytes() for path in here.glob("*.ppm")]
    assert len(pictures) == len(OTHER_FORMS) + 3 and len(set(pictures)) == 1 and len(set(pictures[0])) > 100


run_cases(globals())
