"""`asctwin profile` and `Kernel.profile`: what they print and write."""

import csv
import json
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import asctwin

EXAMPLES = Path(__file__).parents[3] / "examples"
SLOW, FAST = ("rounds", 4, 1, 0, 16), ("rounds", 4, 2, 0, 16)


def launches_in(path):
    return json.loads(path.read_text())["launches"]


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_every_output_has_the_same_prediction(command, program, tmp_path, line_of):
    files = ("--report", "r.json", "--trace", "t.json", "--csv", "out")
    result = command("profile", *files, "--", program(), *SLOW, LAUNCHES="2", TIMED="1")
    assert (result.returncode, result.stderr) == (0, "")
    first, second = (launch["profile"] for launch in launches_in(tmp_path / "r.json"))
    duration = first["duration_us"]
    assert second["duration_us"] == duration
    assert first["bound"] == max(first["pipes_us"], key=first["pipes_us"].get)
    assert f"rounds: predicted {duration:.1f} us on the Ascend 950" in result.stdout
    assert "(each of 2 launches)" in result.stdout
    assert f"kernels.asc:{line_of('sets the queue up')}: advice: single-buffer" in result.stdout
    assert float(re.search(r"elapsed (\S+)", result.stdout)[1]) == approx(2 * duration, rel=1e-4)

    basic = table(tmp_path / "out/OpBasicInfo.csv")
    assert [float(row["Task Duration(us)"]) for row in basic] == [duration] * 2
    assert (basic[0]["Op Name"], basic[0]["Block Dim"]) == ("rounds", "4")
    cores = table(tmp_path / "out/PipeUtilization.csv")
    assert [row["block_id"] for row in cores] == list("01230123")
    assert {(row["sub_block_id"], row["aic_time(us)"]) for row in cores} == {("vector0", "NA")}
    vector = [float(row["aiv_vec_time(us)"]) for row in cores]
    assert np.mean(vector) == approx(first["pipes_us"]["V"], rel=1e-3)

    events = json.loads((tmp_path / "t.json").read_text())["traceEvents"]
    slices = [event for event in events if event["ph"] == "X"]
    assert sum(event["dur"] for event in slices if event["name"] == "Exp") == approx(
        sum(vector), rel=0.01
    )
    for thread in {event["tid"] for event in slices}:
        own = [event for event in slices if event["tid"] == thread]
        assert all(a["ts"] + a["dur"] <= b["ts"] + 1e-6 for a, b in pairwise(own))


def test_the_page_has_the_timeline_and_the_source(command, program, tmp_path):
    assert command("profile", "--report", "r.html", "--", program(), *SLOW).returncode == 0
    page = (tmp_path / "r.html").read_text()
    assert "vector 0 MTE2" in page
    assert "All 4 cores" in page
    assert "Exp(sums.Get&lt;float&gt;(), tile, kTile)" in page
    assert "predicted gain" in page


def test_a_slowdown_fails_unless_it_is_allowed(command, program):
    assert command("profile", "--report", "old.json", "--", program(), *FAST).returncode == 0
    same = command("profile", "--against", "old.json", "--max-slowdown=0", "--", program(), *FAST)
    assert (same.returncode, same.stdout.split()[-1]) == (0, "(+0.0%)")
    slower = command("profile", "--against", "old.json", "--", program(), *SLOW)
    assert slower.returncode == 1
    assert "error: slower by more than 5%" in slower.stdout
    words = ("--against", "old.json", "--max-slowdown", "200", "--", program())
    assert command("profile", *words, *SLOW).returncode == 0
    other = command("profile", *words, "meets", 1, 1)
    assert other.returncode == 2
    assert "none of its kernels ran: rounds" in other.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--against kernel.asc", "kernel.asc has no predicted times"),
        ("--max-slowdown 3", "goes with --against"),
        ("--trace kernel.asc", "would replace the input"),
        ("--csv kernel.asc", "is not a folder"),
        ("--trace missing/t.json", "no such folder"),
        ("--trace r.json --report r.json", "the same file"),
    ],
)
def test_bad_options_are_refused_before_the_build(command, tmp_path, words, message):
    (tmp_path / "kernel.asc").write_text("not C++")
    result = command("profile", "kernel.asc", *words.split())
    assert result.returncode == 2
    assert message in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["not C++"]


def test_a_launch_that_ends_early_has_no_prediction(command, program):
    result = command("profile", "--", program(), "meets", 65, 1)
    assert (result.returncode, result.stdout) == (1, "")
    assert "no predicted time for meets: it ended early" in result.stderr


def test_elsewhere_each_clock_says_once_that_it_is_the_cpus(program, monkeypatch, capfd):
    monkeypatch.setenv("TIMED", "1")
    subprocess.run([program(), "adds", "2", "32768"], check=True)
    notes = re.findall(r"note: (\w+) gives this CPU's time", capfd.readouterr().err)
    assert notes == ["GetSystemCycle", "aclrtEventElapsedTime"]


def test_a_kernel_from_python_gives_the_same_as_the_command(command):
    kernel = asctwin.compile(EXAMPLES / "add.asc", "add")
    x = np.arange(20001, dtype=np.float32)
    z = np.zeros_like(x)
    profile = kernel.profile(x, x.copy(), z, len(x), blocks=8)
    assert np.array_equal(z, 2 * x)
    printed = command("profile", EXAMPLES / "add.asc").stdout.splitlines()
    assert str(profile).splitlines()[:5] == printed[1:6]
    (advice,) = (advice for advice in profile.advice if advice.kind == "idle-cores")
    assert Path(advice.place.file).name == "add.asc"  # and not the interpreter's source


@pytest.mark.slow
def test_a_fast_kernel_cannot_be_profiled():
    kernel = asctwin.compile(EXAMPLES / "add.asc", "add", checked=False)
    with pytest.raises(ValueError, match="checked=True"):
        kernel.profile(None, None, None, 0)


@pytest.mark.slow
def test_a_mixed_kernel_has_the_pipes_of_both_kinds_of_core(command, tmp_path):
    files = ("--report", "r.json", "--csv", "out")
    result = command("profile", EXAMPLES / "matmul_gelu_quant.asc", *files)
    assert result.returncode == 0, result.stderr
    profile = launches_in(tmp_path / "r.json")[0]["profile"]
    assert set(profile["pipes_us"]) == {"S", "V", "MTE1", "MTE2", "MTE3", "M", "FIX"}
    assert all(0 < time < profile["duration_us"] for time in profile["pipes_us"].values())
    assert table(tmp_path / "out/OpBasicInfo.csv")[0]["Op Type"] == "mix"
    cores = table(tmp_path / "out/PipeUtilization.csv")
    assert [row["sub_block_id"] for row in cores[:3]] == ["cube0", "vector0", "vector1"]
