"""Rewrites what the manual takes from the headers and the command, then checks the whole manual."""
from __future__ import annotations

import argparse
import re
import sys
import tempfile
from pathlib import Path
from typing import Iterator

import man_page
import reference
from headers import Header, public_names, read_headers, uncommented
from pages import Page, check_links, check_names, check_size, read_pages
from snippets import check_code, check_commands


def bring_up_to_date(root: Path, files: dict[str, str], only_check: bool) -> Iterator[str]:
    present = {path.relative_to(root).as_posix() for path in (root / reference.FOLDER).glob("*.md")}
    for name in sorted(present | set(files)):
        path = root / name
        if path.exists() and path.read_text(encoding="utf-8") == files.get(name):
            continue
        if only_check:
            yield f"{name}: out of date. Run scripts/docs."
        elif name in files:
            path.parent.mkdir(exist_ok=True)
            path.write_text(files[name], encoding="utf-8")
        else:
            path.unlink()


def known_names(root: Path, headers: list[Header]) -> set[str]:
    """The public names, the variables that the library, scripts and tests read, and the build systems' functions."""
    names = public_names(headers)
    names.add("ferry_cuda_stream")  # in CUDA's headers, which have no reference page
    for folder in (".ci", "bench", "cl", "scripts", "src", "tests"):
        for path in (root / folder).rglob("*"):
            if path.is_file() and path.suffix in ("", ".c", ".h", ".sh", ".in", ".cmake", ".build"):
                text = path.read_text(encoding="utf-8", errors="replace")
                names.update(re.findall(r'(?:["{]|-D|function\()((?:FERRY|ferry)_\w+)', text))
    return names


def check_manual(root: Path, command: Path, only_check: bool) -> Iterator[str]:
    headers, helps = read_headers(root), man_page.read_help(command)
    for header, declaration in uncommented(headers):
        yield f"{header.path.relative_to(root)}:{declaration.line}: {declaration.name} has no comment"
    man_text = man_page.render_man_page(root, helps)
    generated = {**reference.render_reference(root, headers), man_page.FILE: man_text}
    yield from bring_up_to_date(root, generated, only_check)

    pages = read_pages(root)
    yield from check_size(pages)
    yield from check_links(root, pages)
    man = Page(man_page.FILE, re.sub(r"\\f[BIR]", "", man_text))
    yield from check_names([*pages, man], known_names(root, headers))
    yield from check_commands(pages, helps)
    with tempfile.TemporaryDirectory(prefix="ferry-manual-") as folder:
        yield from check_code(root, pages, command, Path(folder))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the built ferry command")
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if anything is out of date")
    parser.add_argument("--root", type=Path, default=Path(__file__).parents[2], help="the project's folder")
    asked = parser.parse_args()
    findings = list(check_manual(asked.root.resolve(), asked.command.resolve(), asked.check))
    print("\n".join(findings) or "docs: clean")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
