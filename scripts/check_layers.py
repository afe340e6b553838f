"""Usage: check_layers.py [ROOT]

Checks that each #include in src/ points down the diagram at the top of docs/architecture.md.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Folders from this one's row upwards are built on the public API.
FIRST_ON_PUBLIC_API = "algorithms"

# They may borrow these, which know nothing of devices and which a user could write as well.
SELF_CONTAINED = {"base/list.h", "base/numbers.h", "base/text.h", "os/clock.h", "os/thread.h"}

# What else they take, which a user's library could not. docs/architecture.md gives the reasons.
EXCEPTIONS = {
    ("multi", "base/error.h"),
    ("multi", "pipeline/callback.h"),
    ("multi", "pipeline/pipeline.h"),
    ("pipeline", "base/error.h"),
    ("tune", "algorithms/tuning.h"),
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


def faults(root: Path) -> Iterator[str]:
    heights = read_heights((root / "docs" / "architecture.md").read_text(encoding="utf-8"))
    sources = root / "src"
    unused = set(EXCEPTIONS)
    for file in sorted(sources.glob("*/**/*.[ch]")):
        folder = file.relative_to(sources).parts[0]
        if folder not in heights:
            yield f"{file.relative_to(root)}: docs/architecture.md does not draw its folder"
            continue
        for line, header in includes(sources, file):
            place = f"{file.relative_to(root)}:{line}"
            other = header.partition("/")[0]
            if (folder, header) in EXCEPTIONS:
                unused.discard((folder, header))
            elif heights.get(other, 0) >= heights[folder]:
                yield f"{place}: {folder} includes {header}, but {other} is not below it"
            elif heights[folder] >= heights[FIRST_ON_PUBLIC_API] and header not in SELF_CONTAINED:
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
