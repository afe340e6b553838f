"""Reads the manual's Markdown, and checks its size, its links and the names that it quotes."""
from __future__ import annotations

import functools
import re
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

FENCED = re.compile(r"^ *```(.*)\n((?:.*\n)*?) *```$", re.M)
LINK = re.compile(r"\]\(([^)\s]+)\)")
CODE_SPAN = re.compile(r"`[^`]+`")
# With the word before it, a hyphen or a slash makes a file's name. A last underscore makes a prefix.
QUOTED_NAME = re.compile(r"(?<![\w:/-])(?:ferry|FERRY)_\w*[^\W_]\b")
PATH = re.compile(r"`((?:bench|bindings|cl|docs|examples|include|scripts|src|tests)/[\w./-]*)`")
MOST_PAGES = 20
MOST_WORDS = 33_500


@dataclass
class Block:
    page: Page
    line: int
    language: str
    text: str

    @property
    def place(self) -> str:
        return f"{self.page.name}:{self.line}"


@dataclass
class Page:
    name: str  # from the project's root
    text: str

    def line_of(self, match: re.Match[str]) -> int:
        return match.string.count("\n", 0, match.start()) + 1

    def place_of(self, match: re.Match[str]) -> str:
        return f"{self.name}:{self.line_of(match)}"

    @property
    def blocks(self) -> list[Block]:
        fences = FENCED.finditer(self.text)
        return [Block(self, self.line_of(fence) + 1, fence[1].strip(), textwrap.dedent(fence[2])) for fence in fences]

    @property
    def prose(self) -> str:
        return blank_out(FENCED, self.text)

    @functools.cached_property
    def anchors(self) -> list[str]:
        return anchors(re.findall(r"^#+ (.*)", self.prose, re.M))


def blank_out(pattern: re.Pattern[str], text: str) -> str:
    """Removes the matches, and keeps the numbers of the lines."""
    return pattern.sub(lambda match: "\n" * match[0].count("\n"), text)


def anchors(headings: list[str]) -> list[str]:
    """The anchor of each heading, as GitHub makes them."""
    plain = [re.sub(r"[^\w -]", "", LINK.sub("", heading).lower()).replace(" ", "-") for heading in headings]
    return [f"{name}-{plain[:i].count(name)}" if name in plain[:i] else name for i, name in enumerate(plain)]


def read_pages(root: Path) -> list[Page]:
    paths = [root / "README.md", *sorted(root.glob("docs/**/*.md")), *sorted(root.glob("bindings/**/*.md"))]
    return [Page(path.relative_to(root).as_posix(), path.read_text(encoding="utf-8")) for path in paths]


def check_size(pages: list[Page]) -> Iterator[str]:
    """The manual stays short enough to read. Words are those of `wc -w docs/*.md README.md`."""
    chapters = [page for page in pages if Path(page.name).parent == Path("docs")]
    words = sum(len(page.text.split()) for page in pages if page in chapters or page.name == "README.md")
    if len(chapters) > MOST_PAGES:
        yield f"docs: there are {len(chapters)} pages, and the limit is {MOST_PAGES}. Add to a page that exists."
    if words > MOST_WORDS:
        yield (
            f"docs: there are {words} words with the README, and the limit is {MOST_WORDS}. "
            "Say each thing once, and leave a call's contract to its header."
        )


def check_links(root: Path, pages: list[Page]) -> Iterator[str]:
    """Each link leads somewhere, each quoted path exists, and the README leads to each page."""
    by_path = {(root / page.name).resolve(): page for page in pages}
    leads_to: dict[str, set[str]] = {page.name: set() for page in pages}
    for page in pages:
        for match in LINK.finditer(blank_out(CODE_SPAN, page.prose)):
            if re.match(r"\w+:", match[1]):
                continue
            file, _, anchor = match[1].partition("#")
            path = ((root / page.name).parent / file if file else root / page.name).resolve()
            if not path.exists():
                yield f"{page.place_of(match)}: there is no {file}"
            elif path in by_path:
                leads_to[page.name].add(by_path[path].name)
                if anchor and anchor not in by_path[path].anchors:
                    yield f"{page.place_of(match)}: {by_path[path].name} has no heading for #{anchor}"
        for match in PATH.finditer(page.prose):
            if not (root / match[1]).exists():
                yield f"{page.place_of(match)}: there is no {match[1]}"
    reached = ["README.md"]
    for name in reached:
        reached += sorted(leads_to[name] - set(reached))
    yield from (f"{name}: no links lead here from the README" for name in leads_to if name not in reached)


def check_names(pages: list[Page], known: set[str]) -> Iterator[str]:
    for page in pages:
        for match in QUOTED_NAME.finditer(LINK.sub("]", page.prose)):
            if match[0] not in known:
                yield f"{page.place_of(match)}: {match[0]} is no public name or variable"
