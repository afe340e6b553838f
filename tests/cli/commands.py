"""Help, exit codes, `ferry devices` and `ferry build`."""

import json
import os
import re
from pathlib import Path

from harness import KERNELS, Skip, ferry, np, run_cases


def without_drivers():
    os.mkdir("none")
    return {**{k: v for k, v in os.environ.items() if k != "OCL_ICD_FILENAMES"}, "OCL_ICD_VENDORS": "none"}


def test_every_command_has_help_which_needs_no_device():
    names = re.findall(r"^  (\w+)  ", ferry("--help"), re.MULTILINE)
    assert {"devices", "build", "run"} <= set(names)
    environment = without_drivers()
    for name in names:
        text = ferry(name, "--help", env=environment)
        assert text.startswith(f"Usage: ferry {name} ")
        assert text == ferry("help", name) == ferry(name, "--nonsense", "-h")


def test_a_flag_reads_alike_in_every_command():
    helps = [ferry(name, "--help") for name in re.findall(r"^  (\w+)  ", ferry("--help"), re.MULTILINE)]
    devices = [text for page in helps for text in re.findall(r"^  --device .*\n.*", page, re.MULTILINE)]
    assert len(devices) == 6 and len(set(devices)) == 1
    assert re.findall(r"^  (.*)--output ", "".join(helps).replace("  ferry ", "ferry "), re.MULTILINE) == ["-o, "] * 4
    for name, flag in [("doctor", "--timeout"), ("selftest", "--timeout"), ("tune", "--time-limit"),
                       ("advise", "--cpu-time"), ("advise", "--kernel-time")]:
        assert f"  {flag} TIME  " in ferry(name, "--help")
        ferry(name, flag, "soon", code=2, says=[flag, "2s or 40ms"])


def test_the_version_is_printed():
    assert re.fullmatch(r"ferry \d+\.\d+\.\d+\n", ferry("--version"))


def test_a_mistake_on_the_command_line_exits_with_2():
    assert ferry(code=2, says=["Usage"]) == ""
    ferry("sail", code=2, says=["'sail'"])
    ferry("devices", "--jsno", code=2, says=["unknown option '--jsno'", "ferry devices --help"])
    ferry("build", code=2, says=[".cl file"])
    ferry("build", "a.cl", "b.cl", code=2, says=["'b.cl'"])
    ferry("build", "a.cl", "--device", code=2, says=["--device needs a value"])
    ferry("build", "a.cl", "--device=cpu", "--device=gpu", code=2, says=["twice"])
    ferry("devices", "--json=yes", code=2, says=["--json takes no value"])
    ferry("build", "a.cl", "-D", code=2, says=["-D needs a value"])
    ferry("build", "a.cl", "-Z", code=2, says=["unknown option '-Z'"])
    ferry("advise", "--d", "1M", code=2, says=["'--d'"])


def test_options_may_follow_operands_whatever_posix_asks():
    assert " named[]" in ferry("embed", KERNELS, "--name", "named", env={**os.environ, "POSIXLY_CORRECT": "1"})


def test_both_lists_of_devices_agree():
    devices = json.loads(ferry("devices", "--json"))
    text = ferry("devices")
    assert [device["index"] for device in devices] == list(range(len(devices))) != []
    for device in devices:
        assert f"{device['index']}: {device['name']} ({device['kind']})" in text
        assert device["memory_bytes"] >= device["largest_allocation"] > 0 and len(device["max_block"]) == 3


def test_no_device_is_a_failure_with_a_remedy():
    assert json.loads(ferry("devices", "--json", code=1, says=["pocl"], env=without_drivers())) == []
    ferry("build", KERNELS, "--device", "abacus", code=1, says=["abacus"])


def test_output_that_cannot_be_written_is_a_failure():
    if not os.path.exists("/dev/full"):
        raise Skip("there is no /dev/full")
    with open("/dev/full", "w") as full:
        ferry("--version", code=1, says=["standard output"], stdout=full)


def test_build_prints_each_signature():
    text = ferry("build", KERNELS)
    assert "kernel void saxpy(real a, global const real *x, global real *y, uint n)\n" in text
    assert "kernel void tiled(global float *out)\n    blocks of exactly 8,2,1 threads\n" in text
    assert ": 6 kernels for " in text


def test_build_prints_the_compilers_errors():
    Path("-bad.cl").write_text("kernel void k(global int *out)\n{\n    *out = nowhere;\n}\n")
    assert ferry("build", "--", "-bad.cl", code=1, says=["-bad.cl:3", "nowhere"]) == ""
    ferry("build", "absent.cl", code=1, says=["absent.cl"])


def test_names_that_built_in_functions_have_stay_as_written():
    Path("k.cl").write_text("kernel void normalize(global int *length, int step) { *length = step; }")
    ferry("run", "k.cl", "normalize", "--grid=1", "length=zeros:1", "step=7", "--output=length=out.npy")
    assert np.load("out.npy").tolist() == [7]


def test_macros_and_folders_reach_the_compiler_as_typed():
    folder = Path("it's \"my\" $folder")
    folder.mkdir()
    (folder / "base.h").write_text("#define BASE 1000\n")
    Path("k.cl").write_text('#include "base.h"\nkernel void k(global int *out) { *out = BASE + SUM + ON + MORE; }\n')
    ferry("run", "k.cl", "k", "--grid", "1", "-I", folder, "-DSUM=('a' + 3)", "-D", "ON", "--options",
          "-cl-mad-enable -DMORE=20", "out=zeros:1", "--output", "out=out.npy")
    assert np.load("out.npy").tolist() == [1121]


run_cases(globals())
