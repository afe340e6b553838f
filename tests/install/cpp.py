"""Usage: cpp.py BUILD_FOLDER LIBFERRY

C++17 takes every call to Ferry in examples/ without a warning, and some of those programs run when built as C++.
The examples are C, so only what the compilers say about Ferry's headers and about calls to Ferry counts.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import Skip, run_cases

BUILD, LIBRARY = (Path(argument).resolve() for argument in sys.argv[1:3])
EXAMPLES = ROOT / "examples"
STRICT = ["-x", "c++", "-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror", f"-I{ROOT}/include"]
NO_ERROR_LIMIT = {"g++": "-fmax-errors=0", "clang++": "-ferror-limit=0"}

# Two things that C++ spells differently even inside a call. docs/languages.md lists them.
ONLY_IN_C = re.compile(r"compound.literal|address of (an )?(rvalue|temporary)|(from|type) '(const )?void ?\*( ?const)?'")
DIAGNOSTIC = re.compile(r"^(.+?):(\d+):\d+: (fatal error|error|warning): (.*)$", re.MULTILINE)


def call(compiler, *arguments):
    if not shutil.which(compiler):
        raise Skip(f"{compiler} is not installed")
    return subprocess.run(["env", "LC_ALL=C", compiler, *STRICT, *arguments], capture_output=True, text=True)


def lines_of_calls(file):
    text = re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\\n])*"', lambda skipped: "\n" * skipped[0].count("\n"), file.read_text(), flags=re.S)
    lines: set[int] = set()
    for opening in re.finditer(r"\bferry_\w+\(", text):
        end, depth = opening.end(), 1
        while depth > 0:
            depth += {"(": 1, ")": -1}.get(text[end], 0)
            end += 1
        lines.update(range(text.count("\n", 0, opening.start()) + 1, text.count("\n", 0, end) + 2))
    return lines


def complaints(compiler, source, flags=()):
    output = call(compiler, "-fsyntax-only", NO_ERROR_LIMIT[compiler], "-DOMPI_SKIP_MPICXX", *flags, source).stderr
    found = []
    for diagnostic in DIAGNOSTIC.finditer(output):
        file, line, severity, words = Path(diagnostic[1]).resolve(), int(diagnostic[2]), diagnostic[3], diagnostic[4]
        is_ours = "include/ferry" in file.as_posix() or severity == "fatal error" or line in lines_of_calls(file)
        if is_ours and not ONLY_IN_C.search(words) and not explained_by_note(output[diagnostic.end():]):
            found.append(f"{source.name}: {diagnostic[0]}")
    return found


def explained_by_note(rest):
    """Clang says that no function matches, and gives the cause in a note."""
    notes = DIAGNOSTIC.split(rest, maxsplit=1)[0]
    return bool(re.search(r"note: candidate function not viable: .*incomplete type '(const )?void \*", notes))


def examples():
    """Each C file of examples/ that this build compiles, with its include folders and macros."""
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = (BUILD / entry["file"]).resolve()
        if EXAMPLES in source.parents and source.suffix == ".c":
            words = shlex.split(entry["command"])
            folders = [f"-I{BUILD / word[2:]}" for word in words if word.startswith("-I")]
            system = [word for word in words if word.startswith("-isystem/")]
            yield source, folders + system + [word for word in words if word.startswith("-D")]


def check_examples(compiler):
    sources = dict(examples())
    if not sources:
        raise Skip("this build has no examples")
    assert EXAMPLES / "saxpy.c" in sources
    found = [line for source, flags in sources.items() for line in complaints(compiler, source, flags)]
    assert not found, "\n".join(["In C++, give options in the order of the struct's members:", *found])


def check_mistakes(compiler):
    """Keeping the options quiet hides no mistake in them, and this file's filter lets none through."""
    for mistake in [".discrete = true, .memory_limit = 1", ".memory_limit = n", ".memory_limit = 0.5", ".limit = 1"]:
        source = Path("mistake.c")
        source.write_text(f"#include <ferry.h>\nvoid f(int n)\n{{\n(void)n;\nferry_open_with(\n{mistake});\n}}\n")
        assert complaints(compiler, source), mistake
    source.write_text("#include <ferry.h>\nstruct owner { ~owner(); } kept;\nferry_arg arg = ferry_value(kept);\n")
    assert "only an object's bytes" in "".join(complaints(compiler, source))


def check_runs(compiler, *sources):
    for source in sources:
        program = Path(source.stem).resolve()
        built = call(compiler, source, "-x", "none", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-o", program)
        assert built.returncode == 0, built.stderr
        ran = subprocess.run([program], cwd=EXAMPLES, capture_output=True, text=True, timeout=300)
        assert ran.returncode == 0, ran.stdout + ran.stderr


def test_gcc_takes_the_calls_of_every_example():
    check_examples("g++")


def test_clang_takes_the_calls_of_every_example():
    check_examples("clang++")


def test_gcc_still_finds_mistakes():
    check_mistakes("g++")


def test_clang_still_finds_mistakes():
    check_mistakes("clang++")


def test_programs_that_gcc_builds_run():
    check_runs("g++", EXAMPLES / "saxpy.c", Path(__file__).parent / "calls.cpp")


def test_programs_that_clang_builds_run():
    check_runs("clang++", EXAMPLES / "mirror.c", Path(__file__).parent / "calls.cpp")


run_cases(globals())
