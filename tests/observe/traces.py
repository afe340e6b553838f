"""Traces, printed profiles and pages, as other programs read them. Run as: python3 traces.py PATH/TO/ferry PATH/TO/traced"""

import fcntl
import html
import json
import os
import re
import resource
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from support.cases import Skip, require_report, run_cases

FERRY, TRACED = (Path(word).resolve() for word in sys.argv[1:3])
BYTES = 8 << 20
LABELS = [b'"quoted" \\ %s %n', b"line\nbreak\x01\x7f", b"\xff\xc3 caf\xc3\xa9", b"</script><script>document.body.remove()</script><!--", b"{{data}}", b""]


def run(program, *words, code=0, says=(), preexec_fn=None, **variables):
    environment = {name: value for name, value in os.environ.items() if name not in ("FERRY_TRACE", "FERRY_PROFILE")}
    done = subprocess.run([program, *words], env={**environment, **variables}, capture_output=True, timeout=300, preexec_fn=preexec_fn)
    errors = done.stderr.decode(errors="replace")
    assert done.returncode == code, f"{words} exited with {done.returncode}: {errors}"
    assert all(part in errors for part in says), f"{says} not all in: {errors}"
    return done


def events_of(path="trace.json"):
    return json.loads(Path(path).read_bytes().decode("utf-8"), parse_float=Decimal)["traceEvents"]


def trace(*words, **options):
    run(TRACED, *words, FERRY_TRACE="trace.json", **options)
    return events_of()


def slices(events, category=None):
    return [event for event in events if event["ph"] == "X" and category in (None, event["cat"])]


def end(event):
    return event["ts"] + event["dur"]


def assert_well_formed(events):
    """What a viewer needs: each track has a name, and its slices nest."""
    named = {(event["pid"], event["tid"]) for event in events if event["name"] == "thread_name"}
    tracks = defaultdict(list)
    for event in slices(events):
        tracks[event["pid"], event["tid"]].append(event)
    assert set(tracks) <= named
    for track in tracks.values():
        around: list[dict] = []
        for event in sorted(track, key=lambda event: (event["ts"], -event["dur"])):
            around = [outer for outer in around if end(outer) > event["ts"]]
            assert all(end(event) <= end(outer) for outer in around), (event, around)
            around.append(event)


def test_a_trace_shows_every_kind_of_work_in_order():
    events = trace("everything")
    assert_well_formed(events)
    assert events[0]["name"] == "ferry_trace" and events[0]["args"]["version"] == 1
    counts = Counter(event["cat"] for event in slices(events))
    assert counts.pop("migration") >= 2 and counts.pop("staging") >= 3 and counts.pop("pinning") >= 1
    assert counts == dict(build=1, upload=1, event=1, after=1, kernel=3, call=1, copy=1, download=1, wait=1, range=1), counts

    [upload], [download], [wait], [outer] = (slices(events, name) for name in ("upload", "download", "wait", "range"))
    kernels = slices(events, "kernel")
    assert upload["args"]["bytes"] == BYTES and upload["args"]["route"] == "staged" and "GB/s" in upload["args"]
    assert all(kernel["name"] == "add" and re.search(r"traced\.c:\d+$", kernel["args"]["site"]) for kernel in kernels)
    assert upload["tid"] != kernels[0]["tid"] == download["tid"]
    assert outer["ts"] <= upload["ts"] and end(kernels[-1]) <= download["ts"] and end(download) <= end(wait) <= end(outer)

    [tail], [head] = ([event for event in events if event["ph"] == kind] for kind in "sf")
    assert tail["id"] == head["id"] and (tail["tid"], head["tid"]) == (upload["tid"], download["tid"])
    assert end(upload) <= tail["ts"] <= head["ts"] <= kernels[0]["ts"]
    memory = [(event["args"]["device"], event["args"]["managed"]) for event in events if event["ph"] == "C"]
    assert memory == [(0, 0), (BYTES, 0), (BYTES, BYTES), (0, BYTES), (0, 0)]


def test_devices_and_threads_share_one_file_which_replaces_an_older_one():
    Path("trace.json").write_text("old " * 1000000)
    events = trace("several")
    assert_well_formed(events)
    assert list(Counter(event["pid"] for event in slices(events, "copy")).values()) == [1000] * 3
    assert sorted(Counter(event["tid"] for event in slices(events, "range")).values()) == [1000, 2000]


def test_an_exit_without_a_close_completes_the_trace_and_reports_once():
    done = run(TRACED, "exits", FERRY_TRACE="trace.json", FERRY_PROFILE="1")
    assert done.stderr.count(b"ferry: profile of") == 1
    assert {"left open", "host function", "profile"} <= {event["name"] for event in events_of()}


def test_a_process_that_dies_leaves_valid_json_of_what_was_written():
    assert len(slices(trace("dies"))) > 500


def test_the_report_is_printed_only_when_asked_for():
    run(TRACED, "everything", FERRY_PROFILE="1", says=["build", "upload", "kernels", "download", "idle", "overlap", "3 launches", "add"])
    assert run(TRACED, "nothing", FERRY_PROFILE="0", FERRY_TRACE="trace.json").stderr == b""
    run(TRACED, "nothing", FERRY_PROFILE="yes", code=3, says=["FERRY_PROFILE is 'yes'"])


def test_numbers_ignore_the_locale():
    Path("comma").write_text('LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
    if not shutil.which("localedef"):
        raise Skip("localedef is not installed")
    subprocess.run(["localedef", "-c", "-i", "comma", "./made"], capture_output=True)
    done = run(TRACED, "fills", FERRY_TRACE="trace.json", FERRY_PROFILE="1", LOCPATH=".", LC_ALL="", LANG="C", LC_NUMERIC="made")
    if done.stdout != b"0,5\n":
        raise Skip("no locale with a decimal comma could be made")
    assert len(slices(events_of(), "copy")) == 1000 and not re.search(rb"\d,\d", done.stderr)


def test_a_path_that_cannot_be_written_fails_the_open():
    os.mkfifo("pipe")
    for path, reason in [("missing/trace.json", "No such file"), (".", "directory"), ("pipe", "not a regular file")]:
        run(TRACED, "nothing", FERRY_TRACE=path, code=3, says=[f"cannot write the trace '{path}'", reason, "FERRY_TRACE"])


def test_another_process_keeps_its_trace():
    with open("trace.json", "w") as held:
        print("theirs", file=held, flush=True)
        fcntl.flock(held, fcntl.LOCK_EX)
        run(TRACED, "nothing", FERRY_TRACE="trace.json", code=3, says=["another process", "%p"])
    assert Path("trace.json").read_text() == "theirs\n"
    run(TRACED, "nothing", FERRY_TRACE="trace-%p.json")
    [own] = Path().glob("trace-[0-9]*.json")
    assert events_of(own)


def test_a_trace_that_runs_out_of_room_stays_valid_and_fails_the_close():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200000, 200000))

    assert slices(trace("fills", preexec_fn=limit, code=3, says=["'trace.json' ends early"]))


def test_ending_a_range_that_was_not_begun_is_refused():
    trace("unbalanced", code=3, says=["traced.c:", "no range open"])


def data_of(page):
    found = re.search(r'<script id="data"[^>]*>(.*?)</script>', Path(page).read_bytes().decode("utf-8"), re.S)
    assert found
    return json.loads(found[1])


def test_any_label_stays_text_in_the_trace_and_the_page():
    ranges = slices(trace("everything", *LABELS), "range")[:-1]
    expected = [label.decode(errors="replace") for label in LABELS]
    assert [(event["name"], event["args"]["site"]) for event in ranges] == [(name, f"{name}:7") for name in expected]
    require_report(FERRY)
    run(FERRY, "report", "trace.json", "-o", "page.html")
    assert set(expected) <= {row[6] for row in data_of("page.html")["slices"]}
    page = Path("page.html").read_text(encoding="utf-8")
    assert page.count("<script") == 2 and "<!--" not in page and not re.search(r"\b(src|href)=|url\(", page)


def test_a_browser_shows_the_figures_and_findings_as_text():
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        raise Skip("Chromium is not installed")
    events = trace("everything")
    markup = "</script><img src=x onerror=document.body.remove()>"
    finding = dict(kind="round-trip", site=markup, seconds=0.25, problem={"odd": 1}, remedy=None)
    events.append(dict(ph="i", cat="profile", pid=events[-1]["pid"], args=dict(wall_seconds=2, idle_seconds=1, findings=[finding, 7])))
    Path("edited.json").write_text(json.dumps(dict(first=[], traceEvents=events), default=float, indent=1))
    require_report(FERRY)
    run(FERRY, "report", "edited.json")
    options = ["--headless", "--no-sandbox", "--disable-gpu", f"--user-data-dir={Path.cwd() / 'browser'}"]
    options += ["--disable-component-update", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    shown = run(browser, *options, "--dump-dom", (Path.cwd() / "report.html").as_uri()).stdout.decode().split("</main>")[0]
    assert html.escape(markup) in shown and "costs up to 250 ms" in shown and "<b>1.00 s</b> 50%" in shown
    assert re.search(r'<canvas[^>]* width="\d+"', shown), "the timeline was drawn"


def test_the_command_reads_a_cut_trace_and_refuses_what_is_none():
    trace("fills")
    whole = Path("trace.json").read_bytes()
    Path("cut.json").write_bytes(whole[: len(whole) // 2])
    require_report(FERRY)
    run(FERRY, "report", "cut.json", says=["cut short"])
    assert data_of("report.html")["cutShort"] and len(data_of("report.html")["slices"]) > 500

    before = Path("report.html").read_bytes()
    Path("other.json").write_text('{"a": 1}')
    run(FERRY, "report", "other.json", code=1, says=["other.json", "not a trace"])
    run(FERRY, "report", "missing.json", code=1, says=["missing.json"])
    run(FERRY, "report", "trace.json", "-o", "missing/page.html", code=1, says=["missing/page.html"])
    run(FERRY, "report", "trace.json", "-o", "./trace.json", code=2, says=["the trace itself"])
    run(FERRY, "report", code=2, says=["FERRY_TRACE"])
    assert Path("report.html").read_bytes() == before and Path("trace.json").read_bytes() == whole


run_cases(globals())
