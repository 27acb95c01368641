"""Bugs that the example's own cases miss, planted in a copy of it."""

import re
import shlex
import shutil
import textwrap

import pytest

pytestmark = pytest.mark.slow

KERNEL = "op_kernel/scaled_add.cpp"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def first_failure(output):
    return re.search(r"FAIL +explored.*?(?=^\[|^Ran as)", output, re.S | re.M)[0]


def test_a_sound_operator_passes_and_a_seed_repeats_its_cases(run, example):
    code, output = run(example, "--explore=8", "--seed=3")
    assert code == 0 and output.endswith("11 passed\n")
    assert run(example, "--explore=8", "--seed=3") == (0, output)
    shapes = re.findall(r"explored_3_\d+  (.*)  key", output)
    assert len(set(shapes)) == 8 and shapes[0] not in run(example, "--explore=1")[1]


def test_a_lost_tail_is_shrunk_and_its_command_and_row_fail(run, copy, write):
    short = "{1, extent.blockLen - uint32_t{sizeof(T)} * (count % 64 == 0), 0, 0, 0}"
    edit(copy / KERNEL, "y_ub, extent);", f"y_ub, DataCopyExtParams{short});")
    code, output = run(copy, "--case=one_tile", "--explore=25")
    failure = first_failure(output)
    assert code == 1 and "PASS  one_tile" in output and "never wrote 1 of" in failure
    assert int(re.search(r"never wrote 1 of (\d+)", failure)[1]) <= 960
    words = shlex.split(re.search(r"repeat with: asctwin test (.*)", failure)[1])
    code, repeated = run(*words)
    assert code == 1 and "never wrote 1 of" in repeated and repeated.endswith("1 failed\n")
    row = write("row.csv", textwrap.dedent(failure.partition("to a list:\n")[2]))
    assert run(copy, "--cases", row)[1].splitlines()[:3] == repeated.splitlines()[:3]
    code, output = run(copy, "--rerun-failed")
    assert code == 1 and re.search(r"Cases: \d+ failed\n", output)


def test_an_output_that_depends_on_the_core_count_needs_no_golden(run, copy):
    shutil.rmtree(copy / "tests")
    # Right only while each core has one tile.
    edit(copy / KERNEL, "x_gm[start]", "x_gm[GetBlockIdx() * tile]")
    code, output = run(copy, "--input=float32:1000", "--explore=25")
    failure = first_failure(output)
    assert code == 1 and "y changes:" in failure and "--set=also_on=((" in failure
    assert re.search(r"\d+ passed \(with no golden\), \d+ failed", output)
    code, output = run(*shlex.split(re.search(r"repeat with: asctwin test (.*)", failure)[1]))
    assert code == 1 and "y changes:" in output


def test_a_dtype_that_no_case_has_is_tried_and_repeated(run, copy):
    edit(copy / KERNEL, "x_gm[start]", "x_gm[start + (sizeof(T) == 2)]")
    code, output = run(copy, "--case=one_tile", "--explore=12")
    failure = first_failure(output)
    assert code == 1 and "PASS  one_tile" in output and "float16" in failure
    code, output = run(*shlex.split(re.search(r"repeat with: asctwin test (.*)", failure)[1]))
    assert code == 1 and "out-of-bounds" in output


def test_a_random_operator_is_left_out(run, copy):
    seed = 'Attr("seed").AttrType(OPTIONAL).Int(0);'
    edit(copy / "op_host/scaled_add_def.cpp", "Float(1.0F);", f"Float(1.0F); {seed}")
    code, output = run(copy, "--case=one_tile", "--explore=5")
    assert code == 0 and "left out as random by design: it takes seed" in output
