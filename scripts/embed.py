#!/usr/bin/env python3
"""Writes files as the C table that a header declares: by default, embedded_files of src/source/embedded.h.

usage: embed.py [--table HEADER NAME] OUTPUT.c FOLDER [NAME...]
"""

import hashlib
import sys
from pathlib import Path

BYTES_PER_LINE = 24


def array(identifier: str, data: bytes) -> str:
    """Numbers rather than a string literal, whose length C limits and whose contents would need escapes."""
    ended = data + b"\0"
    rows = (ended[i : i + BYTES_PER_LINE] for i in range(0, len(ended), BYTES_PER_LINE))
    body = "".join("    " + ",".join(map(str, row)) + ",\n" for row in rows)
    return f"static const unsigned char {identifier}[] = {{\n{body}}};\n"


def table(header: str, identifier: str, folder: Path, names: list[str]) -> str:
    arrays = ""
    rows = ""
    for index, name in enumerate(sorted(set(names))):
        arrays += array(f"name_{index}", name.encode()) + array(f"text_{index}", (folder / name).read_bytes())
        rows += f"    {{(const char *)name_{index}, (const char *)text_{index}}},\n"
    digest = hashlib.blake2b(arrays.encode(), digest_size=16).hexdigest()
    return (
        f'/* Made by scripts/embed.py. */\n#include "{header}"\n\n'
        f"{arrays}\nconst ferry_header {identifier}[] = {{\n{rows}    {{NULL, NULL}},\n}};\n"
        f'const char {identifier}_digest[] = "{digest}";\n'
    )


def main(arguments: list[str]) -> None:
    header, identifier = "source/embedded.h", "embedded_files"
    if arguments[:1] == ["--table"] and len(arguments) >= 3:
        header, identifier, *arguments = arguments[1:]
    if len(arguments) < 2:
        sys.exit(__doc__)
    Path(arguments[0]).write_text(table(header, identifier, Path(arguments[1]), arguments[2:]), encoding="ascii")


if __name__ == "__main__":
    main(sys.argv[1:])
