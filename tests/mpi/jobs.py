"""Run as: python3 jobs.py MPIRUN MESSAGES FAILURES STRICT-DRIVER"""

import os
import re

from ranks import PROGRAMS, Skip, run, run_cases, succeeds

MESSAGES, FAILURES, STRICT_DRIVER = PROGRAMS


def on_cards(cards):
    if not os.path.exists(os.environ.get("STRICT_ICD_POCL", "/etc/OpenCL/vendors/pocl.icd")):
        raise Skip("the strict driver needs pocl")
    vendors = os.path.dirname(os.path.abspath(STRICT_DRIVER)) + "/"
    return {"OCL_ICD_VENDORS": vendors, "OCL_ICD_FILENAMES": "", "STRICT_ICD_DEVICES": cards, "FERRY_DEVICE": ""}


def check_messages(ranks, **options):
    """Returns each rank's device, first compute unit and number of them."""
    output = succeeds(ranks, MESSAGES, **options)
    places = sorted(re.findall(r"rank (\d) passed on device (\d+), from unit (\d+), with (\d+)", output))
    assert len(places) == ranks, output
    return [tuple(map(int, place[1:])) for place in places]


def ends(scenario, *parts, ranks=2, **options):
    job = run(ranks, FAILURES, scenario, **options)
    assert job.returncode == 1 and "not reached" not in job.stdout, job.stdout
    assert all(part in job.stdout for part in parts), job.stdout


def test_two_ranks_over_shared_memory():
    check_messages(2)


def test_four_ranks_over_loopback():
    check_messages(4, transport="tcp")


def test_four_ranks_take_the_best_cards_in_turn():
    places = check_messages(4, variables=on_cards("discrete+discrete+discrete+intel"))
    assert [device for device, _, _ in places] == [0, 1, 2, 0]


def test_two_ranks_split_a_cpu():
    if not os.path.exists("/etc/OpenCL/vendors/pocl.icd"):
        raise Skip("there is no pocl")
    pocl = {"OCL_ICD_VENDORS": "/etc/OpenCL/vendors/", "FERRY_DEVICE": "portable", "POCL_DEVICES": "pthread"}
    alone = {"OCL_ICD_FILENAMES": "", "POCL_MAX_PTHREAD_COUNT": "5"}
    assert check_messages(2, variables={**pocl, **alone}) == [(0, 0, 2), (0, 2, 3)]


def test_a_refused_command_ends_the_job():
    ends("refused", "rank 1 on", "failures.c:", "the copy's destination", ranks=4)


def test_a_failure_behind_queued_messages_ends_the_job():
    ends("late", "rank 1 on", "the disk is full")


def test_a_failure_that_nobody_collected_ends_the_job():
    ends("uncollected", "rank 1 on", "the disk is full")


def test_a_lost_device_ends_the_job():
    ends("nothing", "was lost", variables={**on_cards("discrete"), "STRICT_ICD_LOSE_AT_COMMAND": "4"})


def test_a_rank_that_leaves_early_ends_the_job():
    ends("leave", "rank 0 on", "rank 1 has left the cluster without sending")
    ends("finalize", "rank 1 has left the cluster without taking part", ranks=4)


def test_a_rank_that_dies_ends_the_job():
    job = run(2, FAILURES, "die")
    assert job.returncode == 3 and "not reached" not in job.stdout, job.stdout


def test_sides_of_unequal_size_end_the_job():
    ends("more", "rank 1 sends more than the 64 bytes")
    ends("fewer", "rank 1 sends fewer than the 128 bytes")
    ends("counts", "counts from 1 to 2")
    ends("types", "different types")


def test_a_deadlock_ends_the_job():
    ends("deadlock", "waited 1 s for rank", "ferry_mpi_exchange", variables={"FERRY_MPI_TIMEOUT": "1"})


def test_a_mistaken_call_ends_the_job():
    ends("rank", "failures.c:", "the ranks are 0 to 0", ranks=1)
    ends("overrun", "spans 257 bytes", ranks=1)


def test_a_join_fails_on_all_ranks_or_none():
    output = succeeds(2, FAILURES, "join")
    assert output.count("FERRY_ERR_NO_DEVICE: rank 1 cannot join") == 2 and "'no such card'" in output, output
    ends("nothing", "FERRY_MPI_TIMEOUT is 'soon'", ranks=1, variables={"FERRY_MPI_TIMEOUT": "soon"})


run_cases(globals())
