"""Writes the commands' part of docs/ferry.1 from the command's own help."""
from __future__ import annotations

import re
import subprocess
from pathlib import Path

FILE = "docs/ferry.1"
GENERATED = re.compile(r'(?<=scripts/docs writes from here\.\n).*(?=\.\\" scripts/docs writes up to here\.)', re.S)


def read_help(command: Path) -> dict[str, str]:
    """Each command's help, by its name."""

    def ask(*words: str) -> str:
        return subprocess.run([command, *words, "--help"], check=True, capture_output=True, text=True).stdout

    return {name: ask(name) for name in re.findall(r"^  (\w+)  +\w", ask(), re.M)}


def as_roff(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq").replace("^", r"\(ha")
    text = text.replace("~", r"\(ti").replace("`", r"\(ga")
    return r"\&" + text if text.startswith(".") else text


def render_command(name: str, help_text: str) -> list[str]:
    """Two spaces start an option and its meaning, or after "Example:" a command. More continue a meaning."""
    usage, _, body = help_text.partition("\n\n")
    lines = [f".SS {name}", ".nf"]
    lines += [rf"\fB{as_roff(line[len('Usage: '):])}\fR" for line in usage.splitlines()] + [".fi"]
    for paragraph in body.split("\n\n"):
        if paragraph.startswith("Example"):
            title, *commands = paragraph.splitlines()
            lines += [".PP", title, ".IP", ".EX", *(as_roff(line[2:]) for line in commands), ".EE"]
            continue
        is_new = True
        for line in paragraph.splitlines():
            if re.match(r"  \S", line):
                term, _, meaning = line.strip().partition("  ")
                lines += [".TP", rf"\fB{as_roff(term)}\fR", as_roff(meaning.strip())]
                is_new = True
            elif line.startswith(" "):
                lines.append(as_roff(line.strip()))
            else:
                lines += [".PP"] * is_new + [as_roff(line)]
                is_new = False
    return [line for line in lines if line]


def render_man_page(root: Path, helps: dict[str, str]) -> str:
    lines = [line for name, text in helps.items() for line in render_command(name, text)]
    text, count = GENERATED.subn(lambda _: "\n".join(lines) + "\n", (root / FILE).read_text(encoding="utf-8"))
    if count != 1:
        raise SystemExit(f"{FILE}: the two comments round the commands are missing")
    return text
