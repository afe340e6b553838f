"""Usage: list_exports.py OUTPUT.def DEPFILE INCLUDE_FOLDER

Writes the exports of a Windows DLL: every function that a public header declares with FERRY_API or FERRY_API_INLINE_.
"""

import re
import sys
from pathlib import Path


def for_make(path: Path) -> str:
    return re.sub(r"([ #])", r"\\\1", path.as_posix()).replace("$", "$$")


def main(output: Path, depfile: Path, folder: Path) -> None:
    headers = sorted(folder.rglob("*.h"))
    text = "".join(header.read_text(encoding="utf-8") for header in headers)
    names = sorted(set(re.findall(r"^FERRY_API(?:_INLINE_)?\s[^;(]*?\(?(ferry_\w+)\)?\(", text, re.MULTILINE)))
    output.write_text("EXPORTS\n" + "".join(f"    {name}\n" for name in names), encoding="utf-8")
    depfile.write_text(f"{for_make(output)}: {' '.join(map(for_make, headers))}\n", encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
