"""What a person reads, and what Python gets, when a kernel is wrong."""

import json
import os
import pickle
import pty
import re
import signal
import subprocess
import sys
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import asctwin
from asctwin.cli import main
from asctwin.report.writing import run_with_report

SOURCE = Path(__file__).with_name("faults.asc")
NONE, DRAFT, WARNING, OVERRUN, WILD, EXIT, QUICK_EXIT, HUGE_ARRAY, DEEP, LOOP = range(10)


def line_of(comment):
    lines = SOURCE.read_text().splitlines()
    return next(n for n, line in enumerate(lines, 1) if line.endswith(f"// {comment}"))


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("faults") / "faults"
    assert main(["cc", str(SOURCE), "-o", str(path)]) == 0
    return path


@pytest.fixture
def run(program):
    def run(*faults):
        return subprocess.run([program, *map(str, faults)], capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def kernel():
    return asctwin.compile(SOURCE)


def launch(kernel, fault):
    kernel(np.zeros(16, np.float32), fault, np.zeros(16, np.float32))


def script(body, checked=True):
    return f"""import asctwin, numpy
kernel = asctwin.compile({str(SOURCE)!r}, checked={checked})
def launch(fault, blocks=1):
    kernel(numpy.zeros(16, "f4"), fault, numpy.zeros(16, "f4"), blocks=blocks)
{body}
"""


def test_errors_come_first_and_a_count_comes_last(run):
    result = run(DRAFT, DRAFT)
    findings = re.findall(r":(\d+): (error:|warning:|note: related) ([a-z-]+):", result.stderr)
    assert [(int(line), *rest) for line, *rest in findings] == [
        (line_of("race"), "error:", "pipe-race"),
        (line_of("long"), "error:", "out-of-bounds"),
        (line_of("long again"), "note: related", "out-of-bounds"),
        (line_of("short"), "warning:", "misaligned"),
    ]
    assert "of the 64-byte TBuf 'first' at UB offset 0" in result.stderr
    assert result.stderr.endswith("\nasctwin: 2 errors and 1 warning, with 1 related finding\n")
    assert result.returncode == 1


def test_a_warning_is_counted_and_a_clean_run_is_silent(run):
    warned, clean = run(WARNING), run(NONE)
    assert (warned.returncode, warned.stderr.splitlines()[-1]) == (0, "asctwin: 1 warning")
    assert (clean.returncode, clean.stderr) == (0, "")


def test_the_text_is_the_same_on_every_run(run):
    first, second = (run(DRAFT, OVERRUN, WILD, HUGE_ARRAY).stderr for _ in range(2))
    assert first == second
    assert "0x" not in first


@pytest.mark.parametrize(
    ("how", "name"), [(OVERRUN, "'output'"), ("cpu-debug", "'output'"), ("pointer", "3")]
)
def test_gm_is_named_by_its_argument(run, how, name):
    assert f"bytes [64, 68) of the 64-byte GM argument {name}\n" in run(how).stderr


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_it_is_refused(program, run, no_color):
    plain = run(OVERRUN).stderr
    ours, theirs = pty.openpty()
    subprocess.run(
        [program, str(OVERRUN)],
        env=os.environ | {"NO_COLOR": no_color, "TERM": "xterm"},
        stderr=theirs,
    )
    os.close(theirs)
    with os.fdopen(ours, errors="replace") as terminal:
        text = "".join(terminal.readline() for _ in plain.splitlines())
    assert ("\x1b[1;31merror: out-of-bounds:\x1b[0m" in text) == (not no_color)
    assert re.sub("\x1b\\[[0-9;]*m", "", text) == plain


@pytest.mark.parametrize(
    ("fault", "messages"),
    [
        (
            EXIT,
            ["error: out-of-bounds", f":{line_of('exit')}: error: crash: the kernel called exit"],
        ),
        (QUICK_EXIT, ["the kernel called _exit(0)"]),
        (HUGE_ARRAY, ["error: crash: stack overflow"]),
        (DEEP, ["error: crash: stack overflow"]),
    ],
)
def test_a_kernel_cannot_take_its_process_along(run, kernel, fault, messages):
    result = run(fault)
    assert (result.returncode, result.stdout) == (1, "the host went on\n")
    neighbours = [np.zeros(16 << 20, np.uint8) for _ in range(8)]
    with pytest.raises(asctwin.KernelError) as caught:
        launch(kernel, fault)
    for text in (result.stderr, caught.value.report):
        assert all(message in text for message in messages), text
    assert not any(array.any() for array in neighbours)
    launch(kernel, NONE)


def test_findings_as_objects(kernel):
    with pytest.raises(asctwin.KernelError) as caught:
        launch(kernel, OVERRUN)
    (finding,) = pickle.loads(pickle.dumps(caught.value)).findings
    assert (finding.kind, finding.severity, finding.count) == ("out-of-bounds", "error", 1)
    assert (Path(finding.place.file), finding.place.line) == (SOURCE, line_of("overrun"))
    assert finding.message.endswith("GM argument 'output'")
    assert caught.value.report.endswith("asctwin: 1 error\n")

    with pytest.warns(asctwin.KernelWarning) as warned:
        launch(kernel, WARNING)
    assert [finding.kind for finding in warned[0].message.findings] == ["misaligned"]


def test_pytest_shows_none_of_our_frames(kernel, tmp_path):
    body = f"""def test_finding(): launch({OVERRUN})
def test_argument(): launch("text")
def test_missing_source(): asctwin.compile("missing.asc")"""
    (tmp_path / "test_it.py").write_text(script(body))
    words = [sys.executable, "-m", "pytest", "-p", "no:xdist", "--tb=short", tmp_path]
    output = subprocess.run(words, capture_output=True, text=True).stdout
    assert "3 failed" in output
    assert set(re.findall(r"([^/\s]+):\d+: in ", output, re.M)) == {"test_it.py"}


@pytest.mark.parametrize("checked", [True, False])
def test_ctrl_c_ends_a_looping_kernel(checked):
    body = f"""import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    launch({LOOP}, blocks=4)
except KeyboardInterrupt as interruption:
    launch({NONE})
    print(*interruption.__notes__)"""
    with subprocess.Popen(
        [sys.executable, "-c", script(body, checked)], stdout=subprocess.PIPE, text=True
    ) as python:
        try:
            assert python.stdout.readline() == "looping\n"
            python.send_signal(signal.SIGINT)
            output = python.communicate(timeout=30)[0]
        finally:
            python.kill()
    assert "error: timeout: still running when it was interrupted" in output


def test_a_forked_child_and_an_exit_handler_can_launch(kernel):
    body = f"""import atexit, os
launch({NONE})
if os.fork() == 0:
    launch({NONE})
    os._exit(7)
print(os.waitstatus_to_exitcode(os.wait()[1]))
atexit.register(lambda: print(launch({NONE})))"""
    output = subprocess.check_output([sys.executable, "-c", script(body)], text=True, timeout=60)
    assert output == "7\nNone\n"


@pytest.mark.slow
def test_gdb_stops_in_a_kernel_that_python_launched(command, tmp_path):
    (tmp_path / "it.py").write_text(script(f"launch({DRAFT})"))
    session = f"break faults.asc:{line_of('race')}\nrun\nprint a\nprint $core()\nkill\n"
    output = command("gdb", sys.executable, "it.py", stdin=session).stdout
    assert "LocalTensor of 16 = {0, 0, 0, 0, 0, 0, 0, 0, ?, " in output
    assert "$2 = 0" in output


def test_a_report_from_python(kernel, tmp_path):
    with pytest.raises(asctwin.KernelError), asctwin.reporting(tmp_path / "run.html"):
        launch(kernel, NONE)
        launch(kernel, DRAFT)
    launch(kernel, NONE)
    page = (tmp_path / "run.html").read_text()
    assert "2 errors, 1 warning, 2 launches. Exit code 1." in page
    assert "related <b>out-of-bounds</b>" in page
    assert [path.name for path in tmp_path.iterdir()] == ["run.html"]


@pytest.fixture
def report(program):
    def run(faults, records):
        words = [program, *map(str, faults)]
        return subprocess.call(words, env=os.environ | {"ASCTWIN_REPORT_JSON": str(records)})

    return lambda path, *faults: run_with_report(path, "faults", partial(run, faults))


def test_sarif(report, tmp_path, monkeypatch):
    monkeypatch.chdir(SOURCE.parents[1])
    assert report(tmp_path / "run.sarif", DRAFT) == 1
    log = json.loads((tmp_path / "run.sarif").read_text())
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("pipe-race", "error"),
        *[("out-of-bounds", "error")] * 2,
        ("misaligned", "warning"),
    ]
    race = run["results"][0]
    assert run["tool"]["driver"]["rules"][race["ruleIndex"]] == {"id": "pipe-race"}
    assert race["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "report/faults.asc", "uriBaseId": "SRCROOT"},
        "region": {"startLine": line_of("race")},
    }
    assert race["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == line_of(
        "short"
    )


@pytest.mark.parametrize("suffix", ["html", "json", "sarif"])
def test_a_report_holds_one_launch_in_memory_at_a_time(report, suffix, tmp_path):
    peaks = []
    for arguments in ([], [], ["many"]):  # the first run imports modules
        tracemalloc.start()
        assert report(tmp_path / f"run.{suffix}", *arguments) == 0
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 500_000  # the records take 2 MB as text
