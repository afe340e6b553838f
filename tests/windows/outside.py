"""Usage: outside.py WINE OBJDUMP NM DLL ARCHIVE FERRY.exe GUEST.exe STATIC_GUEST.exe

The files that a user of Windows gets, seen from outside.
"""

import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import run_cases

WINE, OBJDUMP, NM = sys.argv[1:4]
DLL, ARCHIVE, FERRY, *GUESTS = (Path(name).resolve() for name in sys.argv[4:])
ADD = "kernel void add(global int *x) { x[get_global_id(0)] += 1; }"


def output(*command, code=0, **variables):
    done = subprocess.run(command, capture_output=True, timeout=300, env={**os.environ, **variables})
    words = (done.stdout + done.stderr).decode()
    assert done.returncode == code, f"{command} exited with {done.returncode}: {words}"
    return words


def ferry(*words, **options):
    return output(WINE, FERRY, *words, **options)


def declared():
    headers = "".join(path.read_text() for path in ROOT.glob("include/**/*.h"))
    names = {re.findall(r"(ferry_\w+)\)?\(", line)[0]
             for line in re.findall(r"^FERRY_API(?:_INLINE_)? [^;]*", headers, re.MULTILINE)}
    assert "ferry_open_at" in names
    return names


def test_both_libraries_export_the_public_functions_and_no_more():
    table = output(OBJDUMP, "--private-headers", DLL).split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
    assert set(re.findall(r"(\w+)$", table, re.MULTILINE)) == declared()
    symbols = output(NM, "--extern-only", "--defined-only", ARCHIVE)
    assert set(re.findall(r"^[0-9a-f]+ \w (\S+)$", symbols, re.MULTILINE)) == declared()


def test_the_dll_and_the_command_need_only_what_windows_has():
    for file in (DLL, FERRY):
        needed = set(re.findall(r"DLL Name: (\S+)", output(OBJDUMP, "--private-headers", file).replace(".DLL", ".dll")))
        assert {name.lower() for name in needed} == {"advapi32.dll", "kernel32.dll", "msvcrt.dll"}, needed


def test_a_program_that_just_exits_finishes_its_work_and_its_trace():
    Path("核.cl").write_text(ADD)
    for guest in GUESTS:
        assert output(WINE, guest, FERRY_TRACE="след.json").strip() == "counted 50"
        trace = json.loads(Path("след.json").read_text())
        events = trace["traceEvents"] if isinstance(trace, dict) else trace
        assert sum(event.get("name") == "add" and event["ph"] == "X" for event in events) >= 50
        assert "wrote отчёт.html" in ferry("report", "след.json", "-o", "отчёт.html")
        assert "след.json" in Path("отчёт.html").read_text()
        assert "the trace itself" in ferry("report", "след.json", "-o", ".\\след.json", code=2)
        os.remove("след.json")


def test_the_command_replaces_a_file_byte_for_byte():
    os.mkdir("核")
    Path("核/add.cl").write_text(ADD)
    Path("核/x.bin").write_bytes(struct.pack("<4i", 9, 10, 13, 26))
    ferry("run", "核\\add.cl", "add", "--grid=4", "x=核\\x.bin", "--output", "x=核\\x.bin")
    assert Path("核/x.bin").read_bytes() == struct.pack("<4i", 10, 11, 14, 27)
    assert sorted(os.listdir("核")) == ["add.cl", "x.bin"]
    os.mkdir("folder.bin")
    assert "a folder" in ferry("run", "核\\add.cl", "add", "--grid=4", "x=核\\x.bin", "-o", "x=folder.bin", code=1)


def test_embedding_follows_includes_through_backslashes():
    os.mkdir("new")
    Path("new/a.cl").write_text('#include "b.h"\n')
    Path("new/b.h").write_text(ADD)
    ferry("embed", "new\\a.cl", "-o", "a.h", "--depfile", "a.d")
    assert b" a_cl[]" in Path("a.h").read_bytes() and b"\r" not in Path("a.h").read_bytes()
    assert "new\\b.h" in Path("a.d").read_text()
    assert "one of the sources" in ferry("embed", "new\\a.cl", "-o", "NEW/B.H", code=2)


def test_the_command_shows_and_clears_the_cache():
    Path("add.cl").write_text(ADD)
    ferry("build", "add.cl", FERRY_CACHE_DIR="кэш")
    # Wine shows the rights of the owner as those of the group too.
    assert os.listdir("кэш") and os.stat("кэш").st_mode & 0o007 == 0
    assert "кэш" in ferry("cache", FERRY_CACHE_DIR="кэш")
    ferry("cache", "clear", FERRY_CACHE_DIR="кэш")
    assert os.listdir("кэш") == []


def test_the_doctor_runs_a_kernel_in_a_child():
    report = ferry("doctor")
    assert "on Windows" in report and "runs a kernel" in report and "Nothing is broken" in report, report
    assert "hung for" in ferry("doctor", "--timeout", "0.0001", code=1)
    report = ferry("doctor", code=1, FERRY_OPENCL_LIBRARY="C:\\no such.dll")
    assert "First broken layer: loader" in report and "set FERRY_OPENCL_LIBRARY=" in report, report


def test_the_doctor_finds_a_registered_driver_that_is_missing():
    key, library = "HKLM\\SOFTWARE\\Khronos\\OpenCL\\Vendors", 'C:\\no "such"\\driver\\'
    output(WINE, "reg", "add", key, "/v", library, "/t", "REG_DWORD", "/d", "0", "/f")
    try:
        report = ferry("doctor", code=1)
    finally:
        output(WINE, "reg", "delete", key, "/f")
    # The reason comes from the child, so the name has crossed a command line whole.
    assert f"cannot be loaded: {library}: " in report and "regedit" in report, report


def test_the_self_test_checks_managed_memory():
    assert "passed" in ferry("selftest", "--only", "managed", FERRY_DISCRETE="1")


run_cases(globals())
