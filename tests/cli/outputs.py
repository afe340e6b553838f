"""--output leaves a whole new file, or the old one."""

import json
import os
import resource
from pathlib import Path

from harness import Skip, ferry, hold, np, run, run_cases

OVER_THE_LIMIT = "--grid 2^20 --block 2^20 cells=zeros:2^20"


def test_a_result_can_replace_its_own_input():
    np.save("y.npy", np.ones((2, 2), "f4"))
    os.chmod("y.npy", 0o640)
    run("saxpy", "--grid 4 a=2 x=y.npy y=y.npy n=4 -o y=y.npy")
    assert np.load("y.npy").tolist() == [[3, 3], [3, 3]]
    assert os.stat("y.npy").st_mode & 0o777 == 0o640
    assert os.listdir() == ["y.npy"]


def test_a_checked_run_lists_no_leaks():
    run("saxpy", "--grid 4 a=2 x=zeros:4 y=zeros:4 n=4 -o y=y.npy", env={**os.environ, "FERRY_CHECK": "1"})


def test_a_kernel_that_writes_past_the_end_saves_nothing():
    run("place", "--grid 5 cells=zeros:4 -o cells=r.npy", code=1, says=["'cells'", "past the end of its 16 bytes"])
    assert os.listdir() == []


def test_a_new_file_follows_the_umask_and_may_have_any_name():
    name = "a=b ü " + "x" * 240 + ".NPY"
    hold("ints", "zeros:1", "--output", f"ints={name}", preexec_fn=lambda: os.umask(0o027))
    assert os.stat(name).st_mode & 0o777 == 0o640
    assert np.load(name).tolist() == [0]


def test_a_link_stays_a_link():
    Path("target.bin").write_text("old")
    os.symlink("target.bin", "link.bin")
    hold("ints", "zeros:1", "--output", "ints=link.bin")
    assert os.path.islink("link.bin") and Path("target.bin").read_bytes() == bytes(4)


def test_a_path_that_cannot_be_written_is_found_before_the_launch():
    os.mkdir("folder.npy")
    os.mkfifo("pipe.npy")
    for path, says in [("absent/r.npy", "No such file"), ("folder.npy", "a folder"), ("pipe.npy", "no plain file")]:
        run("place", f"{OVER_THE_LIMIT} --output cells={path}", code=1, says=["'cells'", path, says])
    assert sorted(os.listdir()) == ["folder.npy", "pipe.npy"]


def test_a_protected_file_is_not_replaced():
    Path("r.npy").write_text("old")
    os.chmod("r.npy", 0o444)
    if os.geteuid() == 0:
        # Root may write anything, as it may with cp.
        hold("ints", "zeros:1", "--output", "ints=r.npy")
        assert os.stat("r.npy").st_mode & 0o777 == 0o444
    else:
        hold("ints", "zeros:1", "--output", "ints=r.npy", code=1, says=["r.npy", "Permission denied"])
        assert Path("r.npy").read_text() == "old"


def test_an_output_that_makes_no_sense_is_refused():
    words = "--grid 1 a=1 x=null y=zeros:1 n=0"
    run("saxpy", f"{words} --output z=r.npy", code=2, says=["'z'"])
    run("saxpy", f"{words} --output a=r.npy", code=2, says=["'a'", "no buffer"])
    run("saxpy", f"{words} --output x=r.npy", code=2, says=["'x'", "no buffer"])
    run("saxpy", f"{words} --output r.npy", code=2, says=["name=FILE"])
    run("saxpy", f"{words} --output y=r.csv", code=2, says=[".npy or .bin"])
    run("saxpy", f"{words} --output y=r.npy --output y=./r.npy", code=2, says=["twice"])
    assert os.listdir() == []


def test_a_failed_launch_leaves_the_old_file():
    Path("r.npy").write_text("old")
    run("place", f"{OVER_THE_LIMIT} --output cells=r.npy", code=1, says=["1048576"])
    assert os.listdir() == ["r.npy"] and Path("r.npy").read_text() == "old"


def test_a_kernel_that_faults_on_the_cpu_gets_a_sentence():
    cpus = [device for device in json.loads(ferry("devices", "--json")) if device["kind"] == "CPU"]
    if not cpus:
        raise Skip("there is no CPU device")
    run("saxpy", f"--device {cpus[0]['index']} --grid 4 a=1 x=null y=zeros:4 n=4 --output y=r.npy", code=1,
        says=["outside its buffers"])
    assert os.listdir() == []


def test_a_failed_write_leaves_every_old_file():
    for name in ["small.npy", "large.npy"]:
        Path(name).write_text("old")
    limit = 16 << 20
    run("saxpy", f"--grid 0 a=1 x=zeros:1 y=zeros:{limit // 4} n=0 --output x=small.npy --output y=large.npy", code=1,
        says=["large.npy", "cannot write"], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    assert {name: Path(name).read_text() for name in os.listdir()} == {"small.npy": "old", "large.npy": "old"}


run_cases(globals())
