"""Starts jobs on this machine alone: over shared memory, or over TCP on the loopback interface."""

import os
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from support.cases import Skip, run_cases

MPIRUN, *PROGRAMS = [os.path.abspath(path) for path in sys.argv[1:]]

SETTINGS = {
    "pml": "ob1",
    "mtl": "^ofi,psm,psm2",
    "osc": "sm",
    "plm": "isolated",
    "oob_tcp_if_include": "lo",
    "btl_tcp_if_include": "lo",
    "btl_vader_single_copy_mechanism": "none",  # containers often forbid the other ways
    "mpi_yield_when_idle": "1",
    "odls_base_sigkill_timeout": "0",
    "orte_execute_quiet": "1",  # mpirun 4.1.4 can crash while it relays the banners of two ranks that abort
}


def run(ranks, program, *words, transport="vader", variables=None, **options):
    """Returns the finished job, with both outputs in its `stdout`."""
    if not any(name in subprocess.getoutput(f"'{MPIRUN}' --version") for name in ["Open MPI", "OpenRTE"]):
        raise Skip("only Open MPI is known to be held to this machine by these settings")
    command = [MPIRUN, "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--timeout", "120"]
    for name, value in {**SETTINGS, "btl": f"self,{transport}"}.items():
        command += ["--mca", name, value]
    # hwloc's plug-ins would look for displays and start OpenCL.
    environment = {**os.environ, "HWLOC_PLUGINS_PATH": os.devnull, **(variables or {})}
    return subprocess.run(
        [*command, "-n", str(ranks), program, *words],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=environment,
        timeout=150,
        **options,
    )


def succeeds(ranks, program, *words, **options):
    job = run(ranks, program, *words, **options)
    assert job.returncode == 0, job.stdout
    return job.stdout
