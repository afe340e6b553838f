#!/usr/bin/env python3
"""Compiles the library's kernels with the GPU vendors' compilers, and reports their registers and spills.

The sources and options are those that the library asks for on the strict driver's model of each GPU. It fails if a
program does not compile, a hot kernel spills, or a file of cl/ is never compiled. `.ci/run compilers` installs the
compilers and runs this.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADER_USES = sorted((ROOT / "tests/compilers/headers").glob("*.cl"))
# These are never built for a GPU, or are added to users' programs.
NOT_FOR_GPUS = re.compile(r".*_cpu\.\w+|lanes\.h|square\.h|shifts\.h|branches\.h|probe\.cl|local_guards\.h")


@dataclass
class Program:
    folder: Path
    workload: str
    hot_kernels: set[str] = field(default_factory=set)

    @property
    def source(self) -> str:
        return str(self.folder / "source.cl")

    @property
    def options(self) -> list[str]:
        own = shlex.split((self.folder / "options").read_text())
        return [*own, "-I", str(self.folder), "-I", str(self.folder.parent)]


@dataclass(frozen=True)
class Usage:
    kernel: str
    registers: int
    spilled_bytes: int  # of each thread on AMD's GPUs, and of each sub-group on Intel's


class CompileError(Exception):
    pass


def run(command: list[str]) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    if done.returncode != 0:
        raise CompileError(f"{shlex.join(command)}\nended with status {done.returncode}:\n{done.stdout[-3000:]}")
    return done.stdout


def number(name: str, metadata: str, otherwise: int | None = None) -> int:
    found = re.search(rf"\b{name}:\s+(\d+)", metadata)
    if found:
        return int(found[1])
    if otherwise is None:
        raise CompileError(f"the compiler's metadata has no {name}")
    return otherwise


def clang(program: Program, *options: str) -> str:
    """The assembly. A driver would give the standard and its version, and NVIDIA's options mean nothing to Clang."""
    own = [option for option in program.options if not option.startswith("-cl-nv-")]
    as_driver = ["-x", "cl", "-cl-std=CL1.2", "-D__OPENCL_VERSION__=200", "-w"]
    return run(["clang-19", *as_driver, "-S", "-o", "-", *options, *own, program.source])


def compile_for_amd(processor: str, runtimes: Path, program: Program) -> list[Usage]:
    libraries = f"--rocm-device-lib-path={runtimes}/rocm/lib/amdgcn/bitcode"
    assembly = clang(program, "-O3", "--target=amdgcn-amd-amdhsa", f"-mcpu={processor}", libraries)
    kernels = re.split(r"^  - \.", assembly.partition("amdhsa.kernels:")[2], flags=re.MULTILINE)[1:]
    # Scratch memory also holds the arrays that could not stay in registers, which costs as much as a spill.
    return [
        Usage(re.findall(r"\.symbol:\s+(\w+)", each)[0], number("vgpr_count", each),
              number("private_segment_fixed_size", each))
        for each in kernels
    ]


def compile_for_intel(tree_name: str, processor: str, runtimes: Path, program: Program) -> list[Usage]:
    tree = runtimes / tree_name
    ocloc = next((tree / "usr/bin").glob("ocloc*"))
    binary = program.folder / f"{processor}.bin"
    run([str(ROOT / ".ci/within"), str(tree), str(ocloc), "compile", "-device", processor, "-file", program.source,
         "-options", " ".join(program.options), "-out_dir", str(program.folder), "-output", binary.name,
         "-output_no_suffix"])
    written = binary if binary.exists() else binary.with_suffix(".bin.bin")
    described = written.read_bytes().decode("latin-1").partition("\nkernels:\n")[2].partition("\nkernels_misc_info")[0]
    kernels = re.split(r"^  - name:\s+", described, flags=re.MULTILINE)[1:]
    return [
        Usage(each.split()[0], number("grf_count", each),
              number("spill_size", each, 0) + number("private_size", each, 0))
        for each in kernels
        if not each.startswith("Intel_Symbol_Table")
    ]


def compile_for_old_intel(runtimes: Path, program: Program) -> list[Usage]:
    """Only that it compiles: this version's binaries do not say what a kernel uses."""
    return compile_for_intel("igc-old", "tgllp", runtimes, program)


def assemble_ptx(runtimes: Path, program: Program) -> list[Usage]:
    """Only that the inline PTX assembles. Clang stands in for NVIDIA's front end, so registers would say nothing."""
    ptx = clang(program, "-O1", "--target=nvptx64-nvidia-cuda", "-march=sm_90", "-nogpulib", "-Xclang",
                "-target-feature", "-Xclang", "+ptx80")
    if "inline asm" in ptx:
        path = program.folder / "program.ptx"
        stages = {"sm_90": ptx}
        if "-DFERRY_SM_90A_" in program.options:  # as src/driver/retarget.c does
            uncovered = ptx.replace("//sm_90a ", "").replace(".target sm_90", ".target sm_90a")
            stages["sm_90a"] = uncovered.replace(".version 8.0", ".version 8.6")
        for target, code in stages.items():
            path.write_text(code)
            run(["ptxas", "--compile-only", "-O0", f"-arch={target}", "-o", str(path.with_suffix(".o")), str(path)])
    return []


def look_for_address_casts(runtimes: Path, program: Program) -> list[Usage]:
    """Only that clvk would meet no cast between a pointer and an integer."""
    code = clang(program, "-O0", "--target=spir", "-emit-llvm", "-DVULKAN=100")
    if cast := re.search(r".*\b(ptrtoint|inttoptr)\b.*", code):
        raise CompileError(f"Vulkan has no {cast[1]}; use <ferry/kernels/alignment.h>:\n{cast[0]}")
    return []


@dataclass(frozen=True)
class Target:
    model: str  # of the strict driver
    compile: Callable[[Path, Program], list[Usage]]
    reports_usage: bool


TARGETS = {
    "gfx90a": Target("gfx90a", partial(compile_for_amd, "gfx90a"), True),
    "gfx1100": Target("gfx1100", partial(compile_for_amd, "gfx1100"), True),
    "dg2": Target("dg2", partial(compile_for_intel, "igc", "dg2-g10"), True),
    "tgllp": Target("dg2", compile_for_old_intel, False),
    "sm_90": Target("sm_90", assemble_ptx, False),
    "vulkan": Target("m1", look_for_address_casts, False),
}


def record(recorder: Path, model: str, folder: Path) -> list[Program]:
    folder.mkdir()
    (folder / "ferry").symlink_to(ROOT / "cl")
    run([str(recorder), model, str(folder), *(use.stem for use in HEADER_USES)])
    programs: dict[str, Program] = {}
    for line in (folder / "launches").read_text().splitlines():
        name, kernel, heat, workload = line.split("\t")
        program = programs.setdefault(name, Program(folder / name, workload))
        if heat == "hot":
            program.hot_kernels.add(kernel)
    return list(programs.values())


def never_compiled(programs: list[Program]) -> Iterator[str]:
    """The files of cl/ that no program includes, under any condition."""
    reached: set[Path] = set()
    waiting = [Path(program.source) for program in programs] + HEADER_USES
    while waiting:
        file = waiting.pop()
        for embedded, beside in re.findall(r'#\s*include (?:<ferry/(.+?)>|"(.+?)")', file.read_text()):
            path = ROOT / "cl" / embedded if embedded else file.parent / beside
            if path.exists() and path not in reached:
                reached.add(path)
                waiting.append(path)
    for path in sorted((ROOT / "cl").rglob("*")):
        if path.suffix in (".cl", ".h") and path not in reached and not NOT_FOR_GPUS.fullmatch(path.name):
            yield f"no workload or header of tests/compilers/ uses {path.relative_to(ROOT)}"


def examine(runtimes: Path, job: tuple[str, Program]) -> tuple[list[str], list[str]]:
    """The rows of the report, and the faults."""
    name, program = job
    try:
        usages = TARGETS[name].compile(runtimes, program)
    except CompileError as error:
        return [], [f"{name}, {program.workload}: {error}"]
    if not TARGETS[name].reports_usage:
        return [f"{name:8} {program.workload:38} compiles"], []
    rows = [
        f"{name:8} {program.workload:38} {each.kernel:18} {each.registers:9} {each.spilled_bytes:13}" for each in usages
    ]
    faults = [
        f"{name}, {program.workload}: the hot kernel {each.kernel} spills {each.spilled_bytes} bytes"
        for each in usages
        if each.spilled_bytes > 0 and each.kernel in program.hot_kernels
    ]
    unseen = program.hot_kernels - {each.kernel for each in usages}
    return rows, faults + [f"{name}, {program.workload}: the compiler says nothing of {kernel}" for kernel in unseen]


def amd_header_faults(folder: Path) -> Iterator[str]:
    """What only AMD's code can show. A gfx942 has instructions for a release and an acquire that reach the device."""

    def assembly(use: str, width: int) -> str:
        return run(["clang-19", "-x", "cl", "-cl-std=CL2.0", "-w", "-S", "-o", "-", "-O3", "--target=amdgcn-amd-amdhsa",
                    "-mcpu=gfx942", "-nogpulib", "-I", str(folder), f"-DFERRY_WARP_SUB_GROUPS={width}",
                    str(ROOT / f"tests/compilers/headers/{use}.cl")])

    if not re.search(r"buffer_inv sc1.*buffer_wbl2 sc1", assembly("use_atomic", 64), re.DOTALL):
        yield "ferry_load_acquire or ferry_store_release does not reach other blocks on AMD"
    with suppress(CompileError):
        assembly("use_warp", 32)
        yield "<ferry/warp.h> builds for AMD with the wrong width of wavefront"


def main() -> int:
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Meson folder in which tests/compilers/record is built")
    parser.add_argument("targets", nargs="*", help=f"some of {', '.join(TARGETS)}; by default all")
    parser.add_argument("--only", default="", metavar="PATTERN", help="the workloads to take, such as 'scan|select'")
    parser.add_argument("--runtimes", type=Path, default=os.environ.get("FERRY_RUNTIMES_DIR", cache / "ferry-runtimes"))
    asked = parser.parse_intermixed_args()
    if unknown := set(asked.targets) - set(TARGETS):
        parser.error(f"there is no target {unknown.pop()}")
    names = asked.targets or [name for name in TARGETS if name != "sm_90" or shutil.which("ptxas")]

    with tempfile.TemporaryDirectory(prefix="ferry-kernels-") as work:
        try:
            recorder = asked.build.resolve() / "tests/compilers/record"
            recorded = {model: record(recorder, model, Path(work) / model) for model in {TARGETS[n].model for n in names}}
        except (CompileError, FileNotFoundError) as error:
            print(error, file=sys.stderr)
            return 1
        everything = [program for programs in recorded.values() for program in programs]
        faults = [] if asked.targets else list(never_compiled(everything))
        if "gfx90a" in names:
            faults += amd_header_faults(Path(work) / TARGETS["gfx90a"].model)
        jobs = [(n, each) for n in names for each in recorded[TARGETS[n].model] if re.search(asked.only, each.workload)]
        if not jobs:
            parser.error(f"no workload matches {asked.only}")
        print(f"{'target':8} {'workload':38} {'kernel':18} registers spilled bytes")
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for rows, found in pool.map(partial(examine, asked.runtimes), jobs):
                print(*rows, sep="\n", end="\n" if rows else "", flush=True)
                faults += found
    print("\n".join(faults) or f"compile_kernels: {len(jobs)} programs compile, and no hot kernel spills", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
