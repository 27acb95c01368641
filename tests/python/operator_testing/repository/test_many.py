"""`asctwin test` with a process for each operator. It reuses the example's builds."""

import json
import re
from xml.etree import ElementTree

import pytest

HEADER = "testcase_name,input_dtypes,input_shapes,attributes,input_data_ranges\n"
GOLDEN = """
import os, signal, time
__golden__ = {"kernel": {"scaled_add": "f"}}
def f(x, offset, testcase_name, alpha=1):
    if testcase_name.startswith("crash"):
        print("last words")
        os.kill(os.getpid(), signal.SIGKILL)
    if testcase_name == "hang":
        time.sleep(600)
    if testcase_name == "greedy":
        held = b"x" * (400 << 20)
        time.sleep(600)
    return x * x.dtype.type(-alpha if "wrong" in testcase_name else alpha)
"""


@pytest.fixture
def run_cases(run, example, write):
    """A case overflows or has a wrong golden, and so on, if its name says so."""

    def run_named(names, *words):
        overflow = "{'alpha': 1e38},\"((3, 3, 30),)\""
        rows = [
            f"{n},float32,((7)),{overflow if 'overflow' in n else ','}\n" for n in names.split()
        ]
        cases, golden = write("cases.csv", HEADER + "".join(rows)), write("golden.py", GOLDEN)
        return run(example, "--cases", cases, "--golden", golden, "--check-finite", *words)

    return run_named


def test_a_table_and_every_report(run, example, fold_folder, write, tmp_path):
    for name in ("bare", "<broken>", "old"):
        config = 'AICore().AddConfig("ascend310p");' * (name == "old")
        write(f"ops/{name}/op_host/def.cpp", f"{config}\nOP_ADD(Some);")
        write(f"ops/{name}/op_kernel/some.cpp", "")
    for name in ("<broken>", "old"):
        write(f"ops/{name}/tests/ttk_some.csv", "no header")
    reports = [tmp_path / name for name in ("r.html", "r.sarif", "r.json")]
    words = [*(f"--report={path}" for path in reports), "--junit", tmp_path / "r.xml", "-j2"]
    code, output = run(tmp_path / "ops", example, fold_folder, *words)
    assert code == 2
    assert re.search(r"ops/<broken> +bad-input +1 of 1 ", output)
    assert output.endswith(
        "Operators: 2 passed, 1 could not run, 1 for another chip, 1 with no cases\n"
        "Cases: 4 passed, 1 could not run\n"
    )
    suites = ElementTree.parse(tmp_path / "r.xml").getroot()
    assert sorted(suite.get("tests") for suite in suites) == ["1", "1", "3"]
    page, sarif, record = (path.read_text() for path in reports)
    assert "&lt;broken&gt;" in page and "<broken>" not in page and "half_with_offset" in page
    assert [r["ruleId"] for r in json.loads(sarif)["runs"][0]["results"]] == ["bad-input"]
    verdicts = sorted(operator["verdict"] for operator in json.loads(record)["operators"])
    assert verdicts == ["ERROR", "PASS", "PASS", "SKIP", "SKIP"]


def test_a_crash_costs_one_case_and_only_failures_are_rerun(run_cases):
    code, output = run_cases("first crash wrong last", "-j1")
    assert code == 1 and "Cases: 2 passed, 1 failed, 1 could not run" in output
    assert re.search(r"last words\s+its process died: Killed \(in the golden stage\)", output)
    code, output = run_cases("first wrong last", "--rerun-failed")
    assert code == 1 and output.endswith("Cases: 1 failed\n")


@pytest.mark.slow
def test_limits_on_time_and_memory(run_cases):
    assert run_cases("built")[0] == 0
    code, output = run_cases("hang greedy last", "--case-timeout=10", "--case-memory=300")
    assert code == 2 and "Cases: 1 passed, 2 could not run" in output
    assert "ran past --case-timeout, which is 10 s (in the golden stage)" in output
    assert "more than --case-memory, which is 300 MiB" in output
    _, output = run_cases("crash1 crash2 crash3 last", "-j1")
    assert "Cases: 4 could not run" in output


def test_a_baseline_excuses_only_what_it_has(run_cases, tmp_path):
    baseline, sarif = tmp_path / "known.json", tmp_path / "r.sarif"
    code, output = run_cases("overflow wrong good", "--baseline", baseline, "--update-baseline")
    assert code == 0 and "2 known (2 added, 0 removed)" in output
    mismatch, finding = json.loads(baseline.read_text())["known"]
    assert (mismatch["cause"], mismatch["case"]) == ("mismatch", "wrong")
    assert finding["cause"] == "non-finite" and finding["code"].startswith("Muls(y_ub, x_ub,")

    # The known finding covers a new case, but does not hide its wrong output.
    words = ["--baseline", baseline, "--report", sarif]
    code, output = run_cases("overflow_again overflow_and_wrong", *words)
    assert code == 1 and "Cases: 1 failed, 1 known" in output and "1 no longer seen" in output
    results = json.loads(sarif.read_text())["runs"][0]["results"]
    states = {r["ruleId"]: (r["baselineState"], len(r["suppressions"])) for r in results}
    assert states == {"non-finite": ("unchanged", 1), "mismatch": ("new", 0)}

    code, output = run_cases("overflow", "--baseline", baseline, "--update-baseline")
    assert code == 0 and "1 known (0 added, 1 removed)" in output


def test_a_golden_that_lacks_a_package(run, example, write):
    golden = write("golden.py", "import not_installed_anywhere")
    code, output = run(example, "--golden", golden, "-j1")
    assert code == 2 and re.search("missing-module +3 of 3", output) and "--no-golden" in output
    code, output = run(example, "--case=one_tile", "--no-golden")
    assert code == 0 and output.endswith("1 passed (with no golden)\n")


def test_an_atk_list_runs_the_calls_that_fit(run, example, write):
    def record(dtype, *shapes):
        tensor = {"name": "", "type": "tensor", "dtype": dtype, "range_values": [-5, 5]}
        return {"inputs": [tensor | {"shape": shape} for shape in shapes]}

    records = [record("fp32", [3, 5]), record("fp64", [3]), record("fp32", [3], [1])]
    code, output = run(example, "--cases", write("atk_add.json", json.dumps(records)))
    assert code == 0 and "PASS  add_0" in output and output.endswith("1 passed, 2 skipped\n")
    assert "does not fit the kernel" in output and "offset must have the shape of x" in output
