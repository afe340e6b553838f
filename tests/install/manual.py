"""The manual passes scripts/docs, and each kind of mistake in a manual fails it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from support.cases import Skip, run_cases

COMMAND = Path(sys.argv[1]).resolve()
HEADER = """/* Things. */

/* A place. */
typedef int ferry_site;

/* Counts <b>all</b> of them. */
int ferry_count_at(ferry_site site, const char *name, int most);
#define ferry_count(...) ferry_count_at(FERRY_HERE, __VA_ARGS__)
"""
README = "# Start\n\n[The reference](docs/reference/README.md), and [back](#start).\n"


def check(root, *options):
    command = [sys.executable, ROOT / "scripts/manual/main.py", COMMAND, "--root", root, *options]
    result = subprocess.run(command, capture_output=True, text=True)
    assert not result.stderr, result.stderr
    assert (result.returncode == 0) == ("docs: clean" in result.stdout), result.stdout
    return result.stdout


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def make_small_project():
    write("include/ferry.h", "#include <ferry/things.h>\n")
    write("include/ferry/things.h", HEADER)
    write("scripts/manual/given.h", "")
    write("README.md", README)
    write("docs/ferry.1", '.\\" scripts/docs writes from here.\n.\\" scripts/docs writes up to here.\n')
    # The command's help and the index of the reference quote names that this project lacks.
    quoted = (ROOT / "docs/ferry.1").read_text() + " ferry_status ferry_last_error"
    write("src/names.c", " ".join(f'"{name}"' for name in re.findall(r"(?:ferry|FERRY)_\w+", quoted)))
    findings = check(".")
    assert "docs: clean" in findings, findings


def test_the_manual_is_current_and_right():
    findings = check(ROOT, "--check")
    assert "docs: clean" in findings, findings


def test_the_man_page_formats_without_a_warning():
    if not shutil.which("groff"):
        raise Skip("groff is not installed")
    result = subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-z", ROOT / "docs/ferry.1"], capture_output=True)
    assert result.returncode == 0 and not result.stderr, result.stderr


def test_a_macro_is_shown_as_its_call_and_a_comment_stays_text():
    make_small_project()
    page = Path("docs/reference/things.md").read_text()
    assert "\nint ferry_count(const char *name, int most);\n" in page and "ferry_count_at" not in page, page
    assert "Counts \\<b>all\\</b> of them." in page, page
    assert ".TP\n\\fB\\-\\-round\\-up\\fR\nround the grid up" in Path("docs/ferry.1").read_text()


def test_each_mistake_is_found_at_its_line():
    make_small_project()
    mistakes = {
        "[a](gone.md)": "there is no gone.md",
        "[a](#finish)": "README.md has no heading for #finish",
        "`examples/gone.c`": "there is no examples/gone.c",
        "`ferry_counts`": "ferry_counts is no public name",
        "```sh\nferry sail\n```": "there is no command 'ferry sail'",
        "`ferry run --gird 4`": "the help of 'ferry run' has no --gird",
        "```c\nundeclared(1);\n```": "error",
        "```c\nkernel void f(global int *x) { x[0] = undeclared; }\n```": "undeclared",
        "```go\nferry.Sail()\n```": "this go is not taken from a file",
    }
    write("README.md", README + "".join(f"{text}\n" for text in mistakes))
    write("docs/lost.md", "# Lost\n")
    write("include/ferry/things.h", HEADER + "\nvoid ferry_bare(void);\n")
    write("docs/ferry.1", Path("docs/ferry.1").read_text().replace("round the grid", "turn the grid"))

    findings = check(".", "--check")
    line = README.count("\n") + 1
    for text, message in mistakes.items():
        place = f"README.md:{line + text.startswith('```')}:"
        assert any(place in found and message in found for found in findings.splitlines()), (place, message, findings)
        line += text.count("\n") + 1
    for message in ["lost.md: no links", "ferry_bare has no comment", "things.md: out of date", "ferry.1: out of date"]:
        assert message in findings, (message, findings)
    assert "ferry_bare" not in Path("docs/reference/things.md").read_text()


def test_a_page_or_a_word_over_the_limit_is_found():
    make_small_project()
    readme = README + "".join(f"[page](docs/{number}.md)\n" for number in range(20))
    write("README.md", readme)
    for number in range(20):
        write(f"docs/{number}.md", "")
    write("docs/0.md", "word " * (33_500 - len(readme.split())))
    assert "docs: clean" in check(".", "--check")

    write("docs/20.md", "word")
    findings = check(".", "--check")
    assert "there are 21 pages" in findings and "there are 33501 words" in findings, findings


run_cases(globals())
