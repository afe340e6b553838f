"""The words of `ferry run`: grids, numbers, names and buffers."""

import os
import re

from harness import BODY, assert_same, hold, np, run, run_cases


def test_a_kernel_runs_on_files_and_reports_its_times():
    x = np.arange(1000, dtype="f4").reshape(10, 100)
    np.save("x.npy", x)
    (x + 1).tofile("y.bin")
    text = run("saxpy", "n=1e3 y=y.bin --output y=r.npy x=x.npy a=-0.5 --grid 1000")
    assert_same(np.load("r.npy"), (x / 2 + 1).ravel())
    assert re.search(r"^upload +[\d.]+ ms +7.8 KiB.*\nkernel +[\d.]+ ms\ndownload +[\d.]+ ms +3.9 KiB", text, re.M)


def test_the_grid_is_exact_in_three_dimensions():
    run("place", "--grid 7,5,3 cells=zeros:4,5,7 --output cells=r.npy")
    z, y, x = np.indices((4, 5, 7), dtype="u4")
    assert_same(np.load("r.npy"), (100 * z + 10 * y + x) * (z < 3))


def test_a_grid_is_rounded_up_only_on_request():
    run("place", "--grid 5 --block 4 cells=zeros:9", code=2, says=["5 threads", "--round-up"])
    run("tiled", "--grid 8,3 out=zeros:1", code=2, says=["3 threads", "--round-up"])
    run("place", "--grid 5 --block 4 --round-up cells=zeros:9 --output cells=r.npy")
    assert np.load("r.npy").tolist() == [0, 1, 2, 3, 4, 5, 6, 7, 0]


def test_an_empty_grid_runs_nothing():
    run("saxpy", "--grid 0 a=1 x=zeros:0 y=zeros:0,3 n=0 --output y=r.npy")
    assert_same(np.load("r.npy"), np.zeros((0, 3), "f4"))


def test_a_bad_grid_is_refused():
    run("place", "cells=zeros:1", code=2, says=["--grid"])
    for grid in ["-1", "1.5", "1,", "1,1,1,1", "many"]:
        run("place", f"--grid {grid} cells=zeros:1", code=2, says=["--grid: "])
    run("place", "--grid 4 --block 0 cells=zeros:4", code=2, says=["--block 0"])
    run("place", "--grid 4 --block 2,2 cells=zeros:4", code=2, says=["more dimensions"])
    run("place", "--grid 2^20 --block 2^20 cells=zeros:2^20", code=1, says=["1048576"])


def test_numbers_vectors_and_structs_arrive_whole():
    np.save("b.npy", np.array((1, -77, (2.5, 3.5)), BODY))
    np.save("f.npy", np.float32(0.1))
    run("echo", "--grid 1 integers=zeros:6 reals=zeros:6 c=-128 big=18446744073709551614 v=1,-2,0x10 f=f.npy w=1e-3 "
        "b=b.npy --output integers=i.npy --output reals=r.npy")
    assert np.load("i.npy").tolist() == [-128, -2, 1, -2, 16, -77]
    assert_same(np.load("r.npy"), np.array([0.1, 1e-3, 1e-3, 1e-3, 1e-3, 3.5], "f4"))


def test_a_value_that_does_not_fit_is_refused_by_name():
    run("saxpy", "--grid 1 a=1 x=null y=null n=-1", code=2, says=["'n' (uint n)", "0 to 4294967295"])
    run("saxpy", "--grid 1 a=two x=null y=null n=0", code=2, says=["'a'", "'two' is not a number"])
    run("saxpy", "--grid 1 a=1 x=5 y=null n=0", code=2, says=["'x'", "zeros:SHAPE"])
    run("echo", "--grid 1 integers=null reals=null c=0 big=0 v=0 f=0 w=0 b=0", code=2, says=["'b'", "16 bytes"])
    np.save("two.npy", np.ones(2, "f4"))
    run("saxpy", "--grid 1 a=two.npy x=null y=null n=0", code=1, says=["'a'", "two.npy", "one value"])


def test_each_name_is_needed_once():
    run("saxpy", "--grid 1 a=1 x=null n=0", code=2, says=["'y' has no value", "global real *y"])
    run("saxpy", "--grid 1 a=1 a=2 x=null y=null n=0", code=2, says=["'a' is given twice"])
    run("place", "--grid 1 cell=null", code=2, says=["'cell'", "global uint *cells"])
    for word in ["cells", "cells=", "=1"]:
        run("place", f"--grid 1 {word}", code=2, says=[f"'{word}'", "name=VALUE"])
    run("cells=null", "--grid 1", code=2, says=["one of its kernels"])
    run("saxby", "--grid 1", code=1, says=["saxby", "saxpy"])


def test_local_memory_and_absent_buffers_are_given():
    np.save("v.npy", np.arange(8, dtype="i4"))
    np.save("bias.npy", np.int32(10))
    words = "--grid 8 values=v.npy --output values=r.npy"
    run("reverse_blocks", f"{words} --block 4 tile=local:4 bias=null")
    assert np.load("r.npy").tolist() == [3, 2, 1, 0, 7, 6, 5, 4]
    run("reverse_blocks", f"{words} --block 4 tile=local:4 bias=bias.npy")
    assert np.load("r.npy").tolist() == [13, 12, 11, 10, 17, 16, 15, 14]
    run("reverse_blocks", f"{words} tile=local:4 bias=null", code=2, says=["--block"])
    run("reverse_blocks", f"{words} --block 4 tile=16 bias=null", code=2, says=["tile=local:COUNT"])


def test_zeros_take_the_parameters_type():
    kinds = [("any", "u1", ()), ("halves", "f2", ()), ("pairs", "f4", (2,)), ("triples", "f4", (4,)), ("bodies", "V16", ())]
    for name, dtype, lanes in kinds:
        hold(name, "zeros:2x3", "--output", f"{name}=r.npy")
        assert_same(np.load("r.npy"), np.zeros((2, 3) + lanes, dtype))


def test_more_zeros_than_there_is_room_for_are_refused():
    hold("floats", "zeros:2^40,2^40", code=2, says=["'floats'", "too large"])
    hold("floats", "zeros:2^20", code=1, says=["'floats'", "4 MiB"], env={**os.environ, "FERRY_MEMORY_LIMIT": "1M"})


run_cases(globals())
