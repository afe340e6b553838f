"""Usage: check_layers.py [ROOT]

Checks that each #include in src/, and each call of a public function, points down the diagram at the top of docs/architecture.md.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Folders from this one's row upwards are built on the public API, all but graphs and the tuner.
FIRST_ON_PUBLIC_API = "pipeline"
ON_INTERNALS = {"graph", "tune"}

# They may borrow these, which know nothing of devices and which a user could write as well.
SELF_CONTAINED = {
    "base/answer.h",
    "base/list.h",
    "base/format.h",
    "base/numbers.h",
    "base/origin.h",
    "base/samples.h",
    "base/text.h",
    "os/clock.h",
    "os/thread.h",
}

# What else they take, which a user's library could not. docs/architecture.md gives the reasons.
EXCEPTIONS = {
    ("algorithms", "base/log.h"),
    ("algorithms", "memory/stream_memory.h"),
    ("algorithms", "program/tuning_results.h"),
    ("algorithms", "runtime/sandbox.h"),
    ("algorithms", "source/embedded.h"),
    ("algorithms", "stream/recording.h"),
    ("algorithms", "base/error.h"),
    ("cli", "os/child.h"),
    ("cli", "os/machine.h"),
    ("multi", "base/error.h"),
    ("multi", "pipeline/callback.h"),
    ("multi", "pipeline/pipeline.h"),
    ("pipeline", "base/error.h"),
}


def read_heights(architecture: str) -> dict[str, int]:
    """Each folder's row, counted from the bottom. A row's folders end at its first long gap."""
    rows = architecture.split("```")[1].strip().splitlines()
    return {name: height for height, row in enumerate(reversed(rows)) for name in re.split(" {4,}", row)[0].split()}


def includes(sources: Path, file: Path) -> Iterator[tuple[int, str]]:
    """The line and the path within src/ of each header of another folder."""
    own = sources / file.relative_to(sources).parts[0]
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        named = re.match(r'\s*#\s*include\s*["<]([^">]+)', line)
        if not named:
            continue
        places = ((folder / named[1]).resolve() for folder in (file.parent, sources))
        header = next((place for place in places if place.is_file()), None)
        if header and sources in header.parents and own not in header.parents:
            yield number, header.relative_to(sources).as_posix()


def code_of(file: Path) -> str:
    """Without comments and strings, and with each line where it was."""
    skipped = r"""/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
    return re.sub(skipped, lambda found: "\n" * found[0].count("\n"), file.read_text(encoding="utf-8"), flags=re.DOTALL)


def public_homes(root: Path) -> dict[str, set[str]]:
    """For each public function, the folder that defines it. For each macro, those of the functions that it calls."""
    homes: dict[str, set[str]] = {}
    for file in root.glob("src/*/**/*.c"):
        for name in re.findall(r"^(?!static)\w[\w *]*\b(ferry_\w+)\([^;{]*\{", code_of(file), re.MULTILINE):
            homes[name] = {file.relative_to(root).parts[1]}
    headers = "\n".join(code_of(file) for file in root.glob("include/**/*.h")).replace("\\\n", "")
    macros = re.findall(r"^#define (ferry_\w+)\((.*)", headers, re.MULTILINE)
    while True:
        known = sum(map(len, homes.values()))
        for name, body in macros:
            homes.setdefault(name, set()).update(*(homes.get(used, ()) for used in re.findall(r"ferry_\w+", body)))
        if sum(map(len, homes.values())) == known:
            return homes


def stamping_macros(root: Path) -> set[str]:
    """Those that put the line where they stand into messages."""
    headers = "\n".join(code_of(file) for file in root.glob("include/**/*.h")).replace("\\\n", "")
    return set(re.findall(r"^#define (ferry_\w+)\(.*FERRY_HERE", headers, re.MULTILINE))


def calls(file: Path, homes: dict[str, set[str]]) -> Iterator[tuple[int, str, str]]:
    """The line, the name and the folder of each public function that is called. Every layer includes their headers."""
    for number, line in enumerate(code_of(file).splitlines(), 1):
        for name in re.findall(r"\b(ferry_\w+)\(", line):
            for home in sorted(homes.get(name, ())):
                yield number, name, home


def faults(root: Path) -> Iterator[str]:
    heights = read_heights((root / "docs" / "architecture.md").read_text(encoding="utf-8"))
    sources = root / "src"
    homes = public_homes(root)
    stamping = stamping_macros(root)
    unused = set(EXCEPTIONS)
    for file in sorted(sources.glob("*/**/*.[ch]")):
        folder = file.relative_to(sources).parts[0]
        if folder not in heights:
            yield f"{file.relative_to(root)}: docs/architecture.md does not draw its folder"
            continue
        is_on_public_api = heights[folder] >= heights[FIRST_ON_PUBLIC_API] and folder not in ON_INTERNALS
        for line, name, other in calls(file, homes):
            if other != folder and heights.get(other, 0) >= heights[folder]:
                yield f"{file.relative_to(root)}:{line}: {folder} calls {name}, but {other} is not below it"
            # A line that starts with a type defines the function of the macro's name.
            if name in stamping and folder != "cli" and code_of(file).splitlines()[line - 1].startswith(" "):
                yield f"{file.relative_to(root)}:{line}: {name} would name this line to users: call {name}_at"
        if folder != "driver" and re.search(r"\bcl\.[A-Z]", code_of(file)):
            yield f"{file.relative_to(root)}: only src/driver calls OpenCL"
        for line, header in includes(sources, file):
            place = f"{file.relative_to(root)}:{line}"
            other = header.partition("/")[0]
            if (folder, header) in EXCEPTIONS:
                unused.discard((folder, header))
            elif heights.get(other, 0) >= heights[folder]:
                yield f"{place}: {folder} includes {header}, but {other} is not below it"
            elif is_on_public_api and header not in SELF_CONTAINED:
                yield f"{place}: {folder} is built on the public API, but includes {header}"
    for folder, header in sorted(unused):
        yield f"{folder} no longer includes {header}: remove that exception"


def main(root: Path) -> int:
    found = list(faults(root.resolve()))
    for fault in found:
        print(fault)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parents[1]))
