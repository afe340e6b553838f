"""Checks the manual's code blocks.

A block whose lines are taken from a file that CI builds is checked there. Otherwise C, C++ and kernels are compiled,
with what given.h declares for their page, and a shell block may give the command only what its help lists.
"""
from __future__ import annotations

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Iterator

from pages import CODE_SPAN, Block, Page

BUILT_IN_CI = ["examples", "bindings", "tests/install"]
NOT_CODE = {"", "text", "ini", "json", "yaml", "c declarations"}
WARNINGS = ["-Wall", "-Wextra", "-Werror", "-Wno-unused", "-Wno-unused-parameter", "-Wno-missing-field-initializers"]
# What stands outside any function: all up to the end of the last one, or else the directives at the top.
FILE_SCOPE = re.compile(r".*^\{$.*?^\}\n|(?:(?:#[^\n]*)?\n)*", re.S | re.M)


def significant_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def is_excerpt(block: Block, sources: list[list[str]]) -> bool:
    """Its lines are in one file, in order. Lines may be left out."""
    lines = significant_lines(block.text)
    return any(all(line in rest for line in lines) for rest in (iter(source) for source in sources))


def read_sources(root: Path) -> list[list[str]]:
    files = [path for folder in BUILT_IN_CI for path in (root / folder).rglob("*") if path.is_file()]
    code = [path for path in files if path.suffix in (".c", ".h", ".cpp", ".cl", ".go", ".build", ".txt", ".cmake")]
    return [significant_lines(path.read_text(encoding="utf-8")) for path in code]


def is_kernel(block: Block) -> bool:
    code = re.sub(r'"(?:\\.|[^"\\\n])*"', "", block.text)
    has_kernel = re.search(r"^kernel |\bget_global_id\(", code, re.M) is not None
    return block.language == "opencl" or (block.language == "c" and has_kernel)


def as_unit(block: Block) -> str:
    """Statements become the body of a function. Messages name the page and its line."""
    text = re.sub(r"^ *\.\.\.$", "", block.text, flags=re.M)
    outside = FILE_SCOPE.match(text)
    split = outside.end() if outside else 0
    head, body = text[:split], text[split:]
    page = re.sub(r"\W", "_", re.sub(r"^docs/|\.md$", "", block.page.name)).upper()
    given = "" if re.search(r"^int main\(", head, re.M) else f'#define PAGE_{page}\n#include "given.h"\n'
    unit = f'{given}#line {block.line} "{block.page.name}"\n{head}'
    if body.strip():
        line = block.line + head.count("\n")
        unit += f'int snippet(void) {{\n#line {line} "{block.page.name}"\n{body}return 0; }}\n'
    return unit


def run(command: list[str], hint: str) -> Iterator[str]:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        yield result.stderr + hint


def compile_all(root: Path, folder: Path, blocks: list[Block], compiler: list[str], suffix: str) -> Iterator[str]:
    units = [folder / f"{number}.{suffix}" for number in range(len(blocks))]
    for unit, block in zip(units, blocks):
        unit.write_text(as_unit(block), encoding="utf-8")
    includes = [f"-I{path}" for path in (root / "include", *root.glob("src/*/include"), root / "scripts/manual")]
    hint = "A variable that a page takes for granted is declared in scripts/manual/given.h."
    if units:
        yield from run([*compiler, "-fsyntax-only", *WARNINGS, *includes, *map(str, units)], hint)


def build_kernels(folder: Path, blocks: list[Block], command: Path) -> Iterator[str]:
    """All in one program, since each build takes a second. So their names must differ."""
    lines: list[str] = []
    places: list[str] = []  # NVIDIA's compiler ignores #line
    for number, block in enumerate(blocks):
        # An example in a header's comment takes that header for granted.
        header = re.search(r"^# `(<.*>)`, for kernels", block.page.text, re.M)
        before = [f"#include {header[1]}"] if header else []
        after = []
        if not re.search(r"^kernel ", block.text, re.M):
            before.append(f"kernel void snippet_{number}(ulong seed) {{")
            after.append("}")
        own = [*before, *block.text.splitlines(), *after]
        lines += own
        places += [f"{block.page.name}:{block.line - len(before) + offset}" for offset in range(len(own))]
    file = folder / "kernels.cl"
    file.write_text("\n".join(lines), encoding="utf-8")
    for message in run([str(command), "build", str(file)], "") if lines else []:
        yield re.sub(rf"{re.escape(str(file))}:(\d+)", lambda found: places[int(found[1]) - 1], message)


def mpi_flags() -> list[str] | None:
    if not shutil.which("pkg-config"):
        return None
    result = subprocess.run(["pkg-config", "--cflags-only-I", "mpi"], capture_output=True, text=True)
    return shlex.split(result.stdout) if result.returncode == 0 else None


def check_code(root: Path, pages: list[Page], command: Path, folder: Path) -> Iterator[str]:
    sources = read_sources(root)
    blocks = [block for page in pages for block in page.blocks if block.language not in NOT_CODE | {"sh", "console"}]
    blocks = [block for block in blocks if not is_excerpt(block, sources)]
    for block in blocks:
        if block.language not in ("c", "cpp", "opencl"):
            yield f"{block.place}: this {block.language} is not taken from a file in {', '.join(BUILT_IN_CI)}"
    yield from build_kernels(folder, [block for block in blocks if is_kernel(block)], command)

    c = [block for block in blocks if block.language == "c" and not is_kernel(block)]
    mpi = mpi_flags()
    if mpi is None:
        print("There is no MPI here, so its code is not compiled.")
        c = [block for block in c if "ferry_mpi_" not in block.text]
    yield from compile_all(root, folder, c, [*shlex.split(os.environ.get("CC", "cc")), "-std=c11", *(mpi or [])], "c")
    if shutil.which("c++"):
        yield from compile_all(root, folder, [b for b in blocks if b.language == "cpp"], ["c++", "-std=c++17"], "cpp")
    else:
        print("There is no C++ compiler here, so C++ is not compiled.")


def check_commands(pages: list[Page], helps: dict[str, str]) -> Iterator[str]:
    for page in pages:
        shell = [block for block in page.blocks if block.language in ("sh", "console")]
        uses = [(block.place, block.text.replace("\\\n", "")) for block in shell]
        # Without an option, quoted words may be something else, such as a string in a file format.
        spans = [span for span in CODE_SPAN.finditer(page.prose) if "--" in span[0]]
        uses += [(page.place_of(span), span[0].strip("`")) for span in spans]
        for place, text in uses:
            for name, rest in re.findall(r"^(?:\$ )?(?:\w+=\S+ )*ferry ([a-z]+)\b([^#|;&\n]*)", text, re.M):
                if name not in helps:
                    yield f"{place}: there is no command 'ferry {name}'"
                    continue
                listed = {"--help", *re.findall(r"--[\w-]+", helps[name])}
                for option in re.findall(r"--\w[\w-]*", rest):
                    if option not in listed:
                        yield f"{place}: the help of 'ferry {name}' has no {option}"
