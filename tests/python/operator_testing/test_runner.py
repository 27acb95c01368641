"""`asctwin test`, on the example and on a templated operator."""

import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples/scaled_add"
HEADER = "testcase_name,input_dtypes,input_shapes,attributes\n"
GOOD_ROW = """good,"('float32',)","((7,),)",\n"""


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """`asctwin test` in one working directory, so that the tests share their builds."""
    from asctwin.cli import main

    def test(*words, flags=""):
        monkeypatch.chdir(tmp_path.parent)
        code = main(["test", *map(str, words), f"--flags=-O0 {flags}"])
        return code, "".join(capsys.readouterr())

    return test


def test_unreached_keys_are_listed(run, fold_folder):
    code, output = run(fold_folder)
    assert output.splitlines() == [
        "[1/1] PASS  pair  key=13 blocks=1",
        "Keys that no case reached:",
        "    14  mode=20, T=int32_t",
        "1 passed",
    ]
    assert code == 0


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
        ([tmp_path], "not an operator's folder"),
        ([bare], "no cases in"),
        ([EXAMPLE, "--case", "nope"], "no case is named 'nope'"),
        ([EXAMPLE, "--input", "float32"], "expected DTYPE:SHAPE"),
        ([EXAMPLE, "--input", "float32:4", "--attr", "beta=1"], "for one of x, offset, alpha"),
    ]:
        code, output = run(*words)
        assert code == 2 and cause in output
