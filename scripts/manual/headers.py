"""Reads the public headers: their names, declarations and comments.

A comment covers the declarations below it, up to a blank line or the next comment. A name that ends in an underscore
is private. So is a header whose first comment says "Part of <ferry/...>": that header documents its names.
"""
from __future__ import annotations

import enum
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator

NAME = re.compile(r"\b(?:ferry|FERRY)_\w+")
COMMENT = re.compile(r"/\*.*?\*/", re.S)
STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\\n])*"|/\*.*?\*/', re.S)
# Macros define these for each type, so only the table in a comment names them.
OVERLOADED = re.compile(r"^ {4}(ferry_\w+)\(", re.M)
FOR_TOOLS = re.compile(r"/\* (clang-format|NOLINT)")
LINKAGE = re.compile(r"\b(FERRY_API|FERRY_\w*INLINE_?|FERRY_\w+_FUNCTION_|static|inline)\s+|\s*FERRY_PRINTF_\(\d+\)")


class Kind(enum.Enum):
    FUNCTION = enum.auto()
    MACRO = enum.auto()
    TYPE = enum.auto()


@dataclass
class Declaration:
    kind: Kind
    name: str
    line: int
    text: str  # a type as written, a function's result, or a macro's replacement
    parameters: list[str] | None = None
    enumerators: list[str] = field(default_factory=list)


@dataclass
class Entry:
    comment: str
    declarations: list[Declaration] = field(default_factory=list)


@dataclass
class Header:
    path: Path
    include: str  # as an #include spells it
    for_kernels: bool
    introduction: str
    entries: list[Entry]

    @property
    def is_part(self) -> bool:
        return "Part of <ferry/" in self.introduction

    @property
    def includes(self) -> list[str]:
        return re.findall(r"^#include <(.*)>", self.path.read_text(encoding="utf-8"), re.M)

    @property
    def declarations(self) -> list[Declaration]:
        return [declaration for entry in self.entries for declaration in entry.declarations]


def split_list(text: str) -> list[str]:
    """Splits at the commas that are outside all brackets."""
    items, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and depth == 0:
            items.append("")
        else:
            items[-1] += character
    return [" ".join(item.split()) for item in items if item.strip()]


def comment_text(comment: str) -> str:
    lines = comment.strip()[2:-2].split("\n")
    return "\n".join(re.sub(r"^\s*\* ?", "", line).rstrip() for line in lines).strip()


def is_complete(piece: str) -> bool:
    code = STRING_OR_COMMENT.sub("", piece).strip()
    if "/*" in code or code.endswith("\\"):
        return False
    if not code or code.startswith("#"):
        return True
    if code.count("{") != code.count("}") or code.count("(") != code.count(")"):
        return False
    is_macro_call = re.match(r"FERRY_\w+_\(", code) is not None
    return is_macro_call or code.endswith((";", "}"))


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each blank line, comment, directive and declaration, with the number of its first line."""
    lines: list[str] = []
    for number, line in enumerate(text.splitlines(), 1):
        lines.append(line)
        if is_complete("\n".join(lines)):
            yield number - len(lines) + 1, "\n".join(lines).strip()
            lines = []
    if lines:
        raise ValueError(f"cannot find the end of: {lines[0]}")


def without_checks(replacement: str) -> str:
    """A call's replacement, less the private macros that check its types and keep its zeros."""
    replacement = re.sub(r"FERRY_(TYPED|WRITABLE)_OPTIONS_\(", "FERRY_OPTIONS(", replacement)
    replacement = re.sub(r"FERRY_KEEP_ZERO_\([^()]*(FERRY_OPTIONS\([^()]*\))\)", r"\1", replacement)
    replacement = re.sub(r"FERRY_TYPED_\(\w+, __VA_ARGS__\)", "__VA_ARGS__", replacement)
    replacement = re.sub(r"FERRY_REAL_\((\w+)\)", r"\1", replacement)
    return re.sub(r"FERRY_AS_\((\w+),[^()]*\)", r"\1", replacement)


def read_macro(code: str, line: int) -> Declaration | None:
    match = re.match(r"#\s*define (\w+)(?:\(([^)]*)\))?(.*)", code.replace("\\\n", ""), re.S)
    if not match:
        return None
    name, parameters, replacement = match[1], match[2], without_checks(re.sub(r"\( ", "(", " ".join(match[3].split())))
    if name.endswith("_H") and not replacement:
        return None
    return Declaration(Kind.MACRO, name, line, replacement, None if parameters is None else split_list(parameters))


def read_type(piece: str, code: str, line: int) -> Declaration | None:
    outline = re.sub(r"\{.*\}", "", code, flags=re.S)
    match = re.search(r"(\w+)\)?\(", outline) or re.search(r"(\w+)\s*(?:\[.*\])?;", outline)
    enumerators = re.findall(r"[{,]\s*(\w+)", code) if re.match(r"(typedef )?enum\b", code) else []
    name = match[1] if match and match[1] != "enum" else next(iter(enumerators), "")
    return Declaration(Kind.TYPE, name, line, piece, enumerators=enumerators)


def read_function(code: str, line: int) -> Declaration | None:
    head = LINKAGE.sub("", re.sub(r"^template <.*?>\s*", "", code).split("{")[0])
    match = re.match(r"([^()]*?)\(?(\w+)\)?\((.*)\)", head, re.S)
    if not match:
        return None
    return Declaration(Kind.FUNCTION, match[2], line, " ".join(match[1].split()), split_list(match[3]))


def read_declaration(piece: str, line: int) -> Declaration | None:
    code = COMMENT.sub("", piece).strip()
    if code.startswith("#"):
        declaration = read_macro(code, line)
    elif code.startswith(("typedef", "enum")):
        declaration = read_type(piece, code, line)
    else:
        declaration = read_function(code, line) or read_type(piece, code, line)
    is_public = declaration is not None and NAME.fullmatch(declaration.name) and not declaration.name.endswith("_")
    return declaration if is_public else None


def expand_short_forms(declarations: list[Declaration]) -> None:
    """A macro that only calls another with some arguments fixed gets that one's replacement."""
    macros = {each.name: each for each in declarations if each.kind is Kind.MACRO}
    for macro in macros.values():
        call = re.fullmatch(r"(\w+)\((.*)\)", macro.text)
        full = macros.get(call[1]) if call else None
        if call and full and full.parameters and full.parameters[-1] == "..." and "FERRY_OPTIONS(" in full.text:
            arguments, named = split_list(call[2]), full.parameters[:-1]
            values = {**dict(zip(named, arguments)), "__VA_ARGS__": ", ".join(arguments[len(named) :])}
            macro.text = "".join(values.get(word, word) for word in re.split(r"(\w+)", full.text))


def read_header(path: Path, include: str, for_kernels: bool) -> Header:
    introduction, entries = "", [Entry("")]
    for line, piece in pieces(path.read_text(encoding="utf-8")):
        if FOR_TOOLS.match(piece):
            continue
        if line == 1 and piece.startswith("/*"):
            introduction = comment_text(piece)
        elif not piece or piece.startswith("/*"):
            entries.append(Entry(comment_text(piece)))
        else:
            declaration = read_declaration(piece, line)
            beside = re.search(r"/\*((?!/\*).)*\*/$", piece, re.S)
            if declaration and beside and declaration.kind is not Kind.TYPE:
                entries += [Entry(comment_text(beside[0]), [declaration]), Entry("")]
            elif declaration:
                entries[-1].declarations.append(declaration)
    expand_short_forms([declaration for entry in entries for declaration in entry.declarations])
    # A comment with no declaration may describe calls that a part or a macro defines.
    kept = [entry for entry in entries if entry.declarations or re.search(r"\bferry_\w+\(", entry.comment)]
    return Header(path, include, for_kernels, introduction, kept)


def folders(root: Path) -> list[Path]:
    """Where public headers are: the library's, those of each further library, and last the kernels'."""
    libraries = sorted(root.glob("src/*/include/ferry"))
    return [root / "include", root / "include/ferry", *libraries, root / "cl"]


def read_headers(root: Path) -> list[Header]:
    headers = []
    for folder in folders(root):
        for path in sorted(folder.glob("*.h")):
            include = path.name if folder.name == "include" else f"ferry/{path.name}"
            try:
                headers.append(read_header(path, include, for_kernels=folder.name == "cl"))
            except ValueError as error:
                raise SystemExit(f"{path}: {error}") from None
    return headers


def public_names(headers: list[Header]) -> set[str]:
    declarations = [declaration for header in headers for declaration in header.declarations]
    names = {name for declaration in declarations for name in (declaration.name, *declaration.enumerators)}
    comments = [entry.comment for header in headers if header.for_kernels for entry in header.entries]
    return names | set(OVERLOADED.findall("\n".join(comments)))


def callers_by_options(headers: list[Header]) -> dict[str, list[str]]:
    """For each options struct, the calls that take its members."""
    callers: dict[str, list[str]] = {}
    for header in headers:
        for declaration in header.declarations:
            for options in re.findall(r"FERRY_OPTIONS\((ferry_\w+), __VA_ARGS__", declaration.text):
                if declaration.kind is Kind.MACRO:
                    callers.setdefault(options, []).append(declaration.name)
    return callers


def uncommented(headers: list[Header]) -> Iterator[tuple[Header, Declaration]]:
    """A name needs a comment at one of its declarations. An options struct may leave that to its call, and a call's
    `_at` form to the call."""
    for for_kernels in (False, True):
        side = [header for header in headers if header.for_kernels == for_kernels and not header.is_part]
        entries = [entry for header in side for entry in header.entries if entry.comment]
        covered = {declaration.name for entry in entries for declaration in entry.declarations}
        covered |= {f"{name}_at" for name in covered} | set(callers_by_options(side))
        for header in side:
            for declaration in header.declarations:
                if declaration.name not in covered:
                    covered.add(declaration.name)
                    yield header, declaration
        # What a part declares is documented where its own header's comments name it.
        comments = [entry.comment for entry in entries] + [header.introduction for header in side]
        covered |= set(NAME.findall(" ".join(comments)))
        for header in headers:
            if header.for_kernels == for_kernels and header.is_part:
                yield from ((header, each) for each in header.declarations if each.name not in covered)
