"""Run in the heat example's folder as: python3 heat.py MPIRUN HEAT-SINGLE HEAT-TEAM HEAT-RANKS"""

import os
import subprocess
from pathlib import Path

from ranks import PROGRAMS, run_cases, succeeds

SINGLE, TEAM, ON_RANKS = PROGRAMS
SOURCES = os.getcwd()


def test_one_device_a_team_and_ranks_draw_the_same_picture():
    here = Path.cwd()
    subprocess.run([SINGLE, here / "single.ppm"], cwd=SOURCES, check=True, timeout=120)
    # Where there is no second device, the first is opened twice.
    subprocess.run([TEAM, here / "team.ppm", "0+1,0"], cwd=SOURCES, check=True, timeout=120)
    for ranks in [2, 3, 4]:
        succeeds(ranks, ON_RANKS, here / f"{ranks}.ppm", cwd=SOURCES)
    pictures = [path.read_bytes() for path in here.glob("*.ppm")]
    assert len(pictures) == 5 and len(set(pictures)) == 1 and len(set(pictures[0])) > 100


run_cases(globals())
