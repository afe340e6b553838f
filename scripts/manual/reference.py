"""Turns the public headers into docs/reference/: a page for each, and an index of every name."""
from __future__ import annotations

import re
import textwrap
from pathlib import Path

from headers import Declaration, Entry, Header, Kind, callers_by_options, split_list
from pages import anchors

FOLDER = "docs/reference"
NOTICE = "<!-- Written by scripts/docs from the comments in the headers. Edit those. -->"
WIDTH = 120
LITERAL = re.compile(r"(`[^`]+`)|((?:#include )?<[\w/]+\.h>|\b(?:ferry|FERRY)_\w+(?:=\w+|\([^()`]*\))?)|([*<\\|])")

INDEX = """# API reference

Every public name, under the header that declares it. `<ferry.h>` includes the headers of the first table, and every
call may be made from any thread.

- A call that can fail returns a `ferry_status`, or NULL for a handle, and sets `ferry_last_error()`.
- Such a call is a macro over an exported function of the same name plus `_at`, which takes a `ferry_site` first.
  That form is shown only where it takes more.
- `/* members of T */ ...` stands for designated initialisers, such as `.count = n`. A member that is left out is zero,
  which is its default. The `_at` form takes a pointer to a `T` whose `struct_size` is its `sizeof`.
"""


def as_markdown(prose: str) -> str:
    def mark(match: re.Match[str]) -> str:
        return match[1] or (f"`{match[2]}`" if match[2] else f"\\{match[3]}")

    return LITERAL.sub(mark, prose)


def fenced(language: str, text: str) -> str:
    return f"```{language}\n{text}\n```"


def render_comment(comment: str) -> list[str]:
    """Indented lines are an example or a table. So is a comment that starts with a call."""
    if re.match(r"ferry_\w+\([^\n]*\.\w+ = ", comment) and comment.endswith((")", ";")):
        return [fenced("c", comment.rstrip(";") + ";")]
    comment = re.sub(r"([:.]) {2,}(ferry_.*;)$", r"\1\n    \2", comment)
    parts = []
    for number, part in enumerate(re.split(r"^(   .*(?:\n+   .*)*)", comment, flags=re.M)):
        text = textwrap.dedent(part).strip()
        if number % 2 == 1:
            parts.append(fenced("c" if text.endswith((";", "}")) else "text", text))
        elif text:
            parts.append(as_markdown(text))
    return parts


def prototype(result: str, name: str, parameters: list[str]) -> str:
    head = f"{result}{'' if result.endswith('*') else ' '}{name}("
    lines = [head]
    for parameter in parameters:
        if lines[-1] != head and len(lines[-1]) + len(parameter) + 2 > WIDTH:
            lines[-1:] = [lines[-1].rstrip(), " " * len(head)]
        lines[-1] += parameter + ", "
    return "\n".join(lines).rstrip(", ") + ");"


def as_call(macro: Declaration, functions: dict[str, Declaration]) -> tuple[str, list[str]] | None:
    """A macro that passes on its call site, as a prototype; and the function, if that says nothing more."""
    match = re.fullmatch(r"(\w+)\(FERRY_HERE(.*)\)", macro.text)
    function = functions.get(match[1]) if match else None
    if not match or not function or macro.parameters is None:
        return None
    arguments, taken = split_list(match[2]), (function.parameters or [])[1:]
    parameters = []
    for i, argument in enumerate(arguments):
        options = re.match(r"FERRY_OPTIONS\((\w+), __VA_ARGS__", argument)
        if options:
            parameters.append(f"/* members of {options[1]} */ ...")
        elif argument == "__VA_ARGS__":
            parameters += taken[i : len(taken) - len(arguments[i + 1 :])]
        elif argument.strip("()") in macro.parameters:
            parameters.append(taken[i])
    if len(parameters) < len(macro.parameters):
        return None
    is_implied = function.name == f"{macro.name}_at" and len(parameters) == len(taken)
    return prototype(function.text, macro.name, parameters or ["void"]), [function.name] if is_implied else []


def signatures(entry: Entry, header: Header, functions: dict[str, Declaration], implied: set[str]) -> dict[str, str]:
    """Adds to `implied` the `_at` forms that go without saying."""
    shown: dict[str, str] = {}
    for each in entry.declarations:
        call = as_call(each, functions) if each.kind is Kind.MACRO else None
        if call:
            shown[each.name] = call[0]
            implied.update(call[1])
        elif each.kind is Kind.TYPE:
            shown.setdefault(each.name, each.text)
        elif each.kind is Kind.FUNCTION:
            shown.setdefault(each.name, prototype(each.text, each.name, each.parameters or []))
        elif each.parameters is not None:
            shown.setdefault(each.name, f"#define {each.name}({', '.join(each.parameters)})")
        else:
            values = {other.text for other in header.declarations if other.name == each.name}
            is_constant = len(values) == 1 and re.fullmatch(r"\d\w*|\w+_MAX", each.text)
            shown.setdefault(each.name, f"#define {each.name} {each.text if is_constant else ''}".rstrip())
    return {name: text for name, text in shown.items() if name not in implied}


def page_name(header: Header) -> str:
    return f"{'kernel_' if header.for_kernels else ''}{header.path.stem}.md"


def render_header(root: Path, header: Header, side: list[Header]) -> tuple[str, dict[str, str]]:
    """The page, and the anchor of each name on it."""
    functions = {d.name: d for h in side for d in h.declarations if d.kind is Kind.FUNCTION}
    callers = callers_by_options(side)
    source = header.path.relative_to(root).as_posix()
    title = f"`<{header.include}>`{', for kernels' if header.for_kernels else ''}"
    parts = [NOTICE, f"# {title}", f"[Index](README.md) · [source](../../{source})"]
    parts += render_comment(header.introduction)
    sections: list[list[str]] = []
    implied: set[str] = set()
    for entry in header.entries:
        shown = signatures(entry, header, functions, implied)
        # Of a name that is defined for each platform or language, the first definition is enough.
        if entry.declarations and all(any(name in section for section in sections) for name in shown):
            continue
        if shown:
            sections.append(list(shown))
            parts += [f"## {', '.join(shown)}", fenced("c declarations", "\n".join(shown.values()))]
        parts += render_comment(entry.comment)
        for name in shown:
            if name in callers:
                parts.append(as_markdown(f"The options of {', '.join(callers[name])}."))
    targets = anchors([", ".join(names) for names in sections])
    return "\n\n".join(parts) + "\n", {name: to for names, to in zip(sections, targets) for name in names}


def render_reference(root: Path, headers: list[Header]) -> dict[str, str]:
    """Each page's text, by its path from the root."""
    umbrella = (root / "include/ferry.h").read_text(encoding="utf-8")
    included = {name for h in headers if f"<{h.include}>" in umbrella for name in (h.include, *h.includes)}
    files = {}
    tables: dict[str, list[str]] = {"The library": [], "Included on their own": [], "For kernels": []}
    for header in headers:
        if header.is_part or not header.declarations:
            continue
        page = page_name(header)
        side = [other for other in headers if other.for_kernels == header.for_kernels]
        files[f"{FOLDER}/{page}"], targets = render_header(root, header, side)
        names = ", ".join(f"[{name}]({page}#{anchor})" for name, anchor in targets.items())
        table = "The library" if header.include in included else "Included on their own"
        tables["For kernels" if header.for_kernels else table].append(f"| [`<{header.include}>`]({page}) | {names} |")
    parts = [NOTICE, INDEX.rstrip()]
    for title, rows in tables.items():
        parts += [f"## {title}", "\n".join(["| header | names |", "|---|---|", *rows])] if rows else []
    return {f"{FOLDER}/README.md": "\n\n".join(parts) + "\n", **files}
