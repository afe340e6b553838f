#!/usr/bin/env python3
"""Holds a build to what every release promised: abidiff judges the binaries, and a list of names the source.

abi/ has a folder for each release. `check` compares with all of them. `record` writes the folder of the build's own
version, if the build passes against the others. The build needs GCC's debug information, on x86-64 Linux.
"""

import argparse
import copy
import json
import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as xml
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = {
    "libferry": "src/libferry.so",
    "libferry-cuda": "src/cuda/libferry-cuda.so",
    "libferry-fft": "src/fft/libferry-fft.so",
    "libferry-mpi": "src/mpi/libferry-mpi.so",
}
HEADERS = [ROOT / "include/ferry", *sorted(ROOT.glob("src/*/include/ferry")), ROOT / "src/cuda/include", ROOT / "cl"]
MAY_GROW = re.compile(r"may add\s+(?:\*\s+)?members(?:(?!\*/).)*\*/\s*typedef struct (\w+)", re.DOTALL)
SIZED_BY_CALLER = re.compile(r"sizeof\((ferry_\w+)\)")
DEFINITION = re.compile(r"^#define (ferry_\w*[^\W_]|FERRY_\w*[^\W_])\b(?: (\d+)$)?", re.MULTILINE)
INLINE_FUNCTION = re.compile(r"^(?:static inline|FERRY_\w*(?:INLINE|FUNCTION)_?) .*?\b(ferry_\w*[^\W_])\(", re.MULTILINE)
# Macros define these for each type, so only the table in a comment names them.
OVERLOADED = re.compile(r"^ \* {5}(ferry_(?:warp|block|atomic)_\w+)\(", re.MULTILINE)


def describe(library: Path, headers: list[Path]) -> xml.Element:
    """The exported functions, and the types that they reach in the public headers."""
    command = ["abidw", "--drop-private-types", "--exported-interfaces-only"]
    command += [word for folder in headers for word in ("--headers-dir", str(folder))]
    command += ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--no-elf-needed", "--short-locs"]
    command += ["--no-parameter-names", "--type-id-style", "hash", str(library)]
    corpus = xml.fromstring(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    # abidw knows a header by its last name alone, and src/ has some of the same names.
    defined = set(re.findall(r"struct (\w+) \{", public_text(headers)))
    for struct in corpus.iter("class-decl"):
        if struct.get("name") not in defined and struct.get("is-anonymous") != "yes":
            struct[:] = []
            struct.attrib.pop("size-in-bits", None)
            struct.set("is-declaration-only", "yes")
    return corpus


def public_text(headers: list[Path]) -> str:
    return "\n".join(path.read_text() for folder in headers for path in sorted(folder.glob("*.h")))


def public_structs(corpus: xml.Element) -> list[xml.Element]:
    return [s for s in corpus.iter("class-decl") if len(s) > 0]


def source_names(corpora: list[xml.Element], text: str) -> set[str]:
    """What a program can spell and abidiff does not guard: it takes a renamed member, for one, as harmless."""
    names = {f"{name} = {value}" if value else name for name, value in DEFINITION.findall(text) if name[-2:] != "_H"}
    names.update(INLINE_FUNCTION.findall(text), OVERLOADED.findall(text))
    for corpus in corpora:
        for struct in public_structs(corpus):
            names.update(f"{struct.get('name')}.{member.get('name')}" for member in struct.iter("var-decl"))
        for item in corpus.iter("enumerator"):
            if item.get("name", "").startswith("FERRY_"):
                names.add(f"{item.get('name')} = {item.get('value')}")
    return names


def drop_new_members(built: xml.Element, released: xml.Element, text: str) -> None:
    """Takes out the growth that is allowed. abidiff's own rule for it would hide every other change to such a struct.

    A member in what was padding stays in, and fails: the size would not tell an old program from a new one."""
    sizes = {s.get("name", ""): s.get("size-in-bits", "0") for s in public_structs(released)}
    growing = set(MAY_GROW.findall(text) + SIZED_BY_CALLER.findall(text))
    for struct in public_structs(built):
        name = struct.get("name", "")
        if name in sizes and (name in growing or struct[0][0].get("name") == "struct_size"):
            added = [m for m in struct if int(m.get("layout-offset-in-bits", "0")) >= int(sizes[name])]
            for member in added:
                struct.remove(member)
            if added:
                struct.set("size-in-bits", sizes[name])


def write(corpus: xml.Element, path: Path) -> None:
    # abidiff knows its own files by their first bytes, quotes included.
    path.write_text(xml.tostring(corpus, encoding="unicode").replace('"', "'") + "\n")


def breaks_binaries(built: xml.Element, record: Path, text: str) -> bool:
    drop_new_members(built, xml.parse(record).getroot(), text)
    with tempfile.TemporaryDirectory() as folder:
        trimmed = Path(folder) / record.name
        write(built, trimmed)
        return subprocess.run(["abidiff", "--no-added-syms", str(record), str(trimmed)], check=False).returncode != 0


def keeps_release(corpora: dict[str, xml.Element], text: str, release: Path) -> bool:
    lost = set((release / "names.txt").read_text().splitlines()) - source_names(list(corpora.values()), text)
    for name in sorted(lost):
        print(f"Removed or changed since {release.name}: {name}", flush=True)
    records = sorted(release.glob("*.xml"))
    broken = [record for record in records if breaks_binaries(copy.deepcopy(corpora[record.stem]), record, text)]
    for record in broken:
        print(f"Changed since {release.name}: {record.stem}", flush=True)
    return not lost and not broken


def check(libraries: dict[str, Path], headers: list[Path], releases: list[Path]) -> bool:
    text = public_text(headers)
    corpora = {name: describe(path, headers) for name, path in libraries.items()}
    return all([keeps_release(corpora, text, release) for release in releases])


def record(libraries: dict[str, Path], headers: list[Path], release: Path) -> None:
    corpora = {name: describe(path, headers) for name, path in libraries.items()}
    release.mkdir(exist_ok=True)
    for name, corpus in corpora.items():
        write(corpus, release / f"{name}.xml")
    names = source_names(list(corpora.values()), public_text(headers))
    (release / "names.txt").write_text("".join(f"{name}\n" for name in sorted(names)))


def folder_of_release(build: Path) -> Path:
    version = json.loads((build / "meson-info/intro-projectinfo.json").read_text())["version"]
    return ROOT / "abi" / ".".join(version.split(".")[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "record"])
    parser.add_argument("build", type=Path, help="a Meson folder in which all four libraries are built")
    arguments = parser.parse_args()
    libraries = {name: arguments.build / path for name, path in LIBRARIES.items()}
    for path in libraries.values():
        if not path.exists():
            sys.exit(f"{path} is missing. Install Open MPI, VkFFT and clang 19, and build everything first.")
    recorded = folder_of_release(arguments.build) if arguments.action == "record" else None
    if not check(libraries, HEADERS, [release for release in sorted(ROOT.glob("abi/*.*")) if release != recorded]):
        sys.exit("This build breaks programs written against a release in abi/. See docs/compatibility.md.")
    if recorded:
        record(libraries, HEADERS, recorded)


if __name__ == "__main__":
    main()
