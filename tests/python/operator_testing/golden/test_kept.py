"""A golden runs again exactly when something that it depends on has changed.

Each run is a process, as each `asctwin test` is.
"""

import os
import subprocess
import sys

import pytest

ASK = """
import sys
from pathlib import Path
import numpy as np
from asctwin.arch import default_generation
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.definition import Call, Definition, Parameter, Tensor
from asctwin.operator_testing.dtypes import find_dtype
from asctwin.operator_testing.golden.kept import Golden

path, x, attributes, dtype, rerun = sys.argv[1:]
parameters = [Parameter("x", False, False, [], False, "", "", False, False, None)]
operands = [(Tensor(find_dtype(dtype), ()),)]
about = (
    Case("a", "", {"attributes": attributes}),
    Definition("Op", parameters, parameters, [], {}),
    Call(operands, operands, {}),
)
golden = Golden(Path(path), "op", default_generation(), rerun=rerun == "True")
inputs = [[np.array(float(x)).astype(find_dtype(dtype).numpy_dtype)]]
((y,),) = golden.expected(*about, golden.customize(*about, inputs, 0), 0)
print(y.astype("float32"))
"""
GOLDEN = """\
import importlib.util, os, pathlib, subprocess, sys
HERE = pathlib.Path(__file__).parent
print("loaded")
__golden__ = {{"kernel": {{"op": "f"}}}}
def f(x, k=0):
    {}
"""


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(GOLDEN.format(text) if path.name == "golden.py" else text)
        os.utime(path, (1e9, 1e9))  # as if every edit came in the same second

    return write


@pytest.fixture
def ask(tmp_path):
    """Returns the golden's value, and whether it was loaded."""

    def ask(x=1, attributes="", dtype="float32", rerun=False, cwd="", **environment):
        words = [tmp_path / "op/golden.py", str(x), attributes, dtype, str(rerun)]
        environment |= {"ASCTWIN_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": ""}
        result = subprocess.run(
            [sys.executable, "-c", ASK, *words],
            cwd=tmp_path / cwd,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stderr
        return float(result.stdout), "loaded" in result.stderr

    return ask


def test_the_same_question_loads_nothing(write, ask, tmp_path):
    write("op/helper.py", "N = 1")
    write("op/golden.py", "import helper, decimal; return x + helper.N + k")
    assert ask() == (2, True)
    write("op/unrelated.py", "")
    (tmp_path / "op/helper.py").touch()
    assert ask(cwd="op", UNRELATED="1") == (2, False)
    assert ask(x=2) == (3, True)
    assert ask(attributes="{'k': 5}") == (7, True)
    assert ask(rerun=True) == (2, True)
    assert not (tmp_path / "op/__pycache__").exists()


BY_PATH = """spec = importlib.util.spec_from_file_location("m", HERE / "../lib/m.py")
    spec.loader.exec_module(m := importlib.util.module_from_spec(spec)); return m.N"""
OPTIONAL = "try: from extra import N\n    except ImportError: N = 1\n    return N"
SEARCH = "sys.path.append(str(HERE / '../{}')); from m import N; return N"
CUSTOMIZE = "__input__ = {'kernel': {'op': lambda x: x + 1}}"


@pytest.mark.parametrize(
    ("golden", "before", "after"),
    [
        ("return 1", {}, {"op/golden.py": "return 2"}),
        (SEARCH.format("lib"), {"lib/m.py": "N = 1"}, {"lib/m.py": "N = 2"}),
        (SEARCH.format("lib"), {"lib/m.py": "N = 1"}, {"op/m.py": "N = 2"}),
        (
            SEARCH.format("site-packages"),
            {"site-packages/m.py": "N = 1"},
            {"site-packages/m.py": "N = 1 + 1"},
        ),
        ("from a.b import N; return N", {"op/a/b.py": "N = 1"}, {"op/a/b/__init__.py": "N = 2"}),
        (BY_PATH, {"lib/m.py": "N = 1"}, {"lib/m.py": "N = 2"}),
        (OPTIONAL, {}, {"op/extra.py": "N = 2"}),
        ("return int((HERE / 'n').read_text())", {"op/n": "1"}, {"op/n": "2"}),
        ("return len(list(HERE.glob('*.n')))", {"op/a.n": ""}, {"op/b.n": ""}),
        ("return int(subprocess.check_output(['cat', HERE / 'n']))", {"op/n": "1"}, {"op/n": "2"}),
        ("return x", {}, {"op/input.py": CUSTOMIZE}),
    ],
    ids=[
        *("text", "import", "shadow", "installed", "submodule", "path", "optional", "data"),
        *("listing", "process", "input"),
    ],
)
def test_a_change_is_seen(write, ask, golden, before, after):
    for name, text in {"op/golden.py": golden, **before}.items():
        write(name, text)
    assert ask() == (1, True)
    assert ask() == (1, "subprocess" in golden)
    for name, text in after.items():
        write(name, text)
    assert ask() == (2, True)


def test_the_environment_and_the_working_directory_count_if_it_reads_them(write, ask):
    write("op/golden.py", "return int(os.getenv('N', 0)) + int(open(os.path.abspath('n')).read())")
    write("n", "1")
    write("other/n", "10")
    assert [ask(), ask(N="1"), ask(N="1")] == [(1, True), (2, True), (2, False)]
    assert ask(N="1", cwd="other") == (11, True)


def test_a_golden_that_writes_a_file_always_runs(write, ask):
    write("op/golden.py", "(HERE / 'dump').write_text(''); return x")
    assert [ask(), ask()] == [(1, True), (1, True)]


@pytest.mark.parametrize("dtype", ["bfloat16", "hifloat8"])
def test_a_dtype_that_numpy_lacks(write, ask, dtype):
    write("op/golden.py", "return x")
    assert [ask(3, dtype=dtype), ask(3, dtype=dtype)] == [(3, True), (3, False)]


def test_a_damaged_entry_is_made_again(write, ask, tmp_path):
    write("op/golden.py", "return x + 1")
    ask()
    for damage in (lambda data: data.replace(b"\0\0\0\x40", b"\0\0\0\x41"), lambda data: data[:9]):
        for path in filter(os.path.isfile, (tmp_path / "cache").rglob("*")):
            path.write_bytes(damage(path.read_bytes()))
        assert [ask(), ask()] == [(2, True), (2, False)]


def test_outputs_take_only_a_share_of_the_cache(write, ask):
    write("op/golden.py", "return x")
    assert [ask(ASCTWIN_CACHE_SIZE="1K") for _ in range(2)] == [(1, True), (1, True)]
