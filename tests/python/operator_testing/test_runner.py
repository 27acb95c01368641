"""`asctwin test`, on the example and on a templated operator."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest

import asctwin
from asctwin.driver.errors import CompilerError

EXAMPLE = Path(__file__).parents[3] / "examples/scaled_add"
HEADER = "testcase_name,input_dtypes,input_shapes,attributes\n"
GOOD_ROW = """good,"('float32',)","((7,),)",\n"""


def test_unreached_keys_are_listed(run, fold_folder):
    code, output = run(fold_folder)
    assert output.splitlines() == [
        "[1/1] PASS  pair  key=13 blocks=1",
        "Keys that no case reached:",
        "    14  mode=20, T=int32_t",
        "Ran as on an Ascend 950 (Ascend950)",
        "1 passed",
    ]
    assert code == 0


@pytest.mark.slow
def test_a_borrowed_case_that_this_chip_refuses_is_skipped(run, tmp_path):
    folder = shutil.copytree(EXAMPLE, tmp_path / "scaled_add")
    rows = ["""bytes,"('int8',)","((7,),)",""", """unequal,"('float32',)","((7,), (3,))","""]
    next(folder.glob("tests/st/arch35/*.csv")).write_text(HEADER + GOOD_ROW + "\n".join(rows))
    code, output = run(folder, "--soc=Ascend910B")
    assert (code, output.count("SKIP")) == (0, 2)
    assert "note: borrowed" in output and "offset must have the shape of x" in output


def test_disable_reaches_the_checker_and_the_repeat_command(run, monkeypatch):
    monkeypatch.setenv("ASCTWIN_DISABLE", "")  # so that it is restored
    code, output = run(EXAMPLE, "--input=float32:7", "--disable=leak", "--disable=typo")
    assert code == 2 and "holds 'typo'; expected KIND" in output
    assert "--disable=leak --disable=typo" in output


def test_a_bad_row_names_itself_and_the_others_run(run, tmp_path):
    cases, witness = tmp_path / "cases.csv", tmp_path / "witness"
    rows = [
        f"""code,"('float32',)","open('{witness}', 'w')",""",
        """dtype,"('float33',)","((7,),)",""",
        """negative,"('float32',)","((-1,),)",""",
        """unquoted,('float32',),((7,),),{},""",
        """<huge>\x01,"('float32',)","((1000000, 1000000),)",""",
    ]
    cases.write_text(HEADER + "\n".join(rows) + "\n" + GOOD_ROW)
    code, output = run(EXAMPLE, "--cases", cases, "--junit", tmp_path / "out.xml")
    assert code == 2 and not witness.exists()
    for row, cause in enumerate(["input_shapes: ", "unknown dtype", "input_shapes: (-1", "8 c"], 2):
        assert f"{cases}:{row}: {cause}" in output
    assert "--max-memory is 1024 MiB" in output
    assert "1 passed, 4 could not run, 1 skipped" in output
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "errors", "skipped")] == ["6", "4", "1"]
    assert suite[4].get("name") == "<huge>\ufffd"


def test_a_wrong_or_failing_golden(run, tmp_path):
    cases, golden = tmp_path / "cases.csv", tmp_path / "golden.py"
    cases.write_text(HEADER + GOOD_ROW + GOOD_ROW.replace("good", "it's raising"))
    golden.write_text(
        "def f(x, offset, testcase_name):\n"
        "    x[-2:] += {'good': 1}[testcase_name]\n"
        "    return x\n"
        "__golden__ = {'kernel': {'scaled_add': 'f'}}\n"
    )
    code, output = run(EXAMPLE, "--cases", cases, "--golden", golden)
    assert code == 1
    assert "y: 2 of 7 elements differ (rtol 0.0001, atol 1e-08), all in the last 2" in output
    assert f"{cases}:3: {golden}:2: KeyError" in output
    assert f"""'--case=it'"'"'s raising' --cases={cases} --golden={golden}""" in output


def test_a_broken_kernel_is_compiled_once(run, tmp_path):
    cases = tmp_path / "cases.csv"
    cases.write_text(HEADER + GOOD_ROW + GOOD_ROW.replace("good", "again"))
    code, output = run(EXAMPLE, "--cases", cases, flags="-fno-such-option")
    assert code == 2 and output.count("failed:") == 1
    assert f"{cases}:3: the kernel does not build; see good" in output


def test_bad_usage(run, tmp_path):
    bare = shutil.copytree(EXAMPLE, tmp_path / "bare", ignore=shutil.ignore_patterns("tests"))
    for words, cause in [
        ([tmp_path / "missing"], "no such folder"),
        ([bare / "op_kernel"], "not an operator's folder"),
        ([bare], "no cases in"),
        ([EXAMPLE, "--case", "nope"], "no case is named 'nope'"),
        ([EXAMPLE, "--input", "float32"], "expected DTYPE:SHAPE"),
        ([EXAMPLE, "--input", "float32:4", "--attr", "beta=1"], "for one of x, offset, alpha"),
    ]:
        code, output = run(*words)
        assert code == 2 and cause in output


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_what_is_wrong_with_the_input_is_said_before_any_build(run, copy, tmp_path):
    (copy / "op_host/unbuildable.cpp").write_text("#error never built")
    cases = tmp_path / "cases.csv"
    text = HEADER + "a,float32,((7)),{1: 2}\n"
    cases.write_text(text)
    (tmp_path / "link.xml").symlink_to(cases)
    for words, cause in [
        ([], "attributes: {1: 2} is not a dict of names and values"),
        (["--cores", 10**30], "--cores takes 1 to 1024"),
        (["--ub-bytes", 10**30], "--ub-bytes takes 32 to"),
        (["--junit", cases], "would replace the input"),
        (["--junit", tmp_path / "link.xml"], "would replace the input"),
        (["--junit", copy / "tests/assets/golden.py"], "would replace the input"),
        (["--junit", copy / "op_kernel/scaled_add.cpp"], "would replace the input"),
        (["--junit", tmp_path / "r.json", "--report", tmp_path / "r.json"], "would both write"),
    ]:
        code, output = run(copy, "--cases", cases, *words)
        assert code == 2 and cause in output and "never built" not in output
    assert cases.read_text() == text


def test_a_list_as_it_was_typed(run, tmp_path):
    cases = tmp_path / "cases.csv"
    rows = [
        '#1,float32,"((2,3))",',
        "尾块,float32,((7)),{seed: 1}",
        "typo,float32,((7)),{alhpa: 2}",
    ]
    cases.write_bytes((HEADER.replace("\n", ",owner\n") + "\n".join(rows)).encode("gbk"))
    code, output = run(EXAMPLE, "--cases", cases, "--encoding", "gbk")
    assert code == 2 and "PASS  #1" in output and "PASS  尾块" in output
    assert "ScaledAdd has no attribute seed, so only the golden gets it" in output
    assert "did you mean alpha?" in output and "--encoding=gbk" in output
    assert "these columns have no effect: 'owner'" in output


def test_running_out_of_memory(run):
    code, output = run(EXAMPLE, f"--input=float32:{2**50}", "--max-memory=1e12")
    assert code == 2 and "the command line: out of memory" in output


def test_host_code_that_hangs_or_exits_fails_its_case(run, copy):
    trap = "if (shape.GetShapeSize() == 2) exit(0);\nwhile (shape.GetShapeSize() == 1) usleep(999);"
    edit(copy / "op_host/scaled_add_tiling.cpp", "  OP_CHECK_IF", trap + "OP_CHECK_IF")
    edit(copy / "op_host/scaled_add_tiling.cpp", "<algorithm>", "<algorithm>\n#include <unistd.h>")
    code, output = run(copy, "--input=float32:1", "--timeout=0.5")
    assert code == 1 and "timeout: the host code ran past 0.5 s" in output
    code, output = run(copy, "--input=float32:2")
    assert code == 1 and "the host code called exit(0)" in output


def test_a_report_has_the_launches(run, tmp_path):
    code, _ = run(EXAMPLE, "--input=float32:7", "--report", tmp_path / "r.json")
    report = json.loads((tmp_path / "r.json").read_text())
    (launch,) = report["launches"]
    assert (code, report["exit_code"], launch["kernel"], launch["blocks"]) == (
        0,
        0,
        "scaled_add",
        1,
    )


def test_profile_prints_the_prediction_that_the_report_has(run, tmp_path):
    code, text = run(EXAMPLE, "--input=float32:7", "--profile", "--report", tmp_path / "r.json")
    (launch,) = json.loads((tmp_path / "r.json").read_text())["launches"]
    assert code == 0
    assert f"scaled_add: predicted {launch['profile']['duration_us']:.2f} us" in text
    assert "ASCTWIN_PROFILE" not in os.environ


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
@pytest.mark.slow
def test_gdb_stops_in_the_kernel_and_prints_its_tensors(command):
    words = ["--input=float32:7", "--range=3,3", "--attr=alpha=2", "--gdb"]
    script = "break scaled_add.cpp:31\nrun\noutput y_ub\nprint $core()\ndelete\ncontinue\n"
    output = command("test", EXAMPLE, *words, stdin=script).stdout
    assert re.search(r"LocalTensor of \d+ = \{6, 6, 6, 6, 6, 6, 6,", output)
    assert "$1 = 0" in output and "1 passed" in output


def test_keys_build_at_the_same_time(run, monkeypatch):
    both_building = threading.Barrier(2, timeout=60)

    def build(self, variant):
        both_building.wait()
        raise CompilerError(f"met with key {variant.key}")

    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(asctwin.Operator, "kernel", build)
    _, output = run(EXAMPLE)
    assert re.findall(r"met with key \d", output) == ["met with key 1", "met with key 2"]


def test_a_rerun_elsewhere_imports_nothing_slow_and_starts_no_compiler(command, monkeypatch):
    words = ["test", EXAMPLE, "--input=float32:7", "--flags=-O0 --verbose"]
    assert command(*words).returncode == 0
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    rerun = subprocess.run(
        [sys.executable, "-m", "asctwin", *words], cwd=EXAMPLE, capture_output=True, text=True
    )
    assert rerun.returncode == 0 and "ml_dtypes" not in rerun.stderr
    assert all(line.startswith("import time:") for line in rerun.stderr.splitlines())


TROUBLE = """
#include <cstdlib>
#include "kernel_operator.h"
__global__ __aicore__ void scaled_add(GM_ADDR a, GM_ADDR b, GM_ADDR c, GM_ADDR, GM_ADDR t) {
  GET_TILING_DATA(data, t);
  AscendC::GlobalTensor<float> in, out;
  in.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(a));
  out.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(c));
  if (data.size == 1) out.SetValue(64, 0);
  if (data.size == 2) exit(0);
  if (data.size == 3) {
    AscendC::printf("size %d\\n", int(data.size));
    AscendC::DumpTensor(in, 77, 3);
  }
}
"""


def test_a_kernel_in_trouble(command, copy, tmp_path):
    (copy / "op_kernel/scaled_add.cpp").write_text(TROUBLE)
    rows = [f'n{size},float32,(({size})),"((1.5, 1.5),)"' for size in (1, 2, 3, 4)]
    header = HEADER.replace("attributes", "input_data_ranges")
    (tmp_path / "cases.csv").write_text(header + "\n".join(rows))
    result = command("test", copy, "--cases=cases.csv", "--flags=-O0", PYTHONUNBUFFERED="")
    assert result.returncode == 1 and result.stdout.endswith("4 failed\n")
    in_order = ["n1", "GM argument 'y'", "n2", "exit", "size 3", "77", "1.5", "n3", "n4"]
    assert re.search(".*".join(in_order), result.stdout, re.S), result.stdout
