from dataclasses import replace

import numpy as np
import pytest

from asctwin.arch import default_generation
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.definition import Attribute, Call, Definition, Parameter, Tensor
from asctwin.operator_testing.dtypes import find_dtype
from asctwin.operator_testing.golden.kept import Golden

X = Parameter("x", False, False, [], False, "", "", False, False, None)
UNARY = Definition("Unary", [X], [], [], {})


def test_a_golden_keeps_its_own_defaults(tmp_path):
    path = tmp_path / "golden.py"
    path.write_text(
        "import numpy\n"
        "def f(x, a, b=20, c=30): return numpy.array([a, b, c])\n"
        "__golden__ = {'kernel': {'unary': 'f'}}"
    )
    attributes = [Attribute(name, "int", True, 1) for name in "abc"]
    definition = replace(UNARY, outputs=[X], attributes=attributes)
    operands = [(Tensor(find_dtype("int64"), (3,)),)]
    case, call = Case("a", "", {"attributes": "{'c': 3}"}), Call(operands, operands, {})
    ((want,),) = Golden(path, "unary", default_generation()).expected(
        case, definition, call, [[np.zeros(3)]], 0
    )
    assert want.tolist() == [1, 20, 3]


def golden_in(folder, text):
    (folder / "golden.py").write_text(text)
    return Golden(folder / "golden.py", "unary", default_generation())


def about(dtype):
    operands = [(Tensor(find_dtype(dtype), (1,)),)]
    return Case("a", "", {}), replace(UNARY, outputs=[X]), Call(operands, operands, {})


@pytest.mark.parametrize("name", ["input.py", "inputs.py"])
def test_a_file_beside_the_golden_adjusts_the_inputs(tmp_path, name):
    (tmp_path / name).write_text("def f(x): return [x + 4]\n__input__ = {'kernel': {'unary': 'f'}}")
    golden = golden_in(tmp_path, "def f(x): return x\n__golden__ = {'kernel': {'unary': 'f'}}")
    ((x,),) = golden.customize(*about("int64"), [[np.array([3])]], 0)
    assert x.tolist() == [7]


@pytest.mark.parametrize(("standard", "square"), [("cross_check", 90000), ("close", np.inf)])
def test_a_cross_checked_golden_computes_in_float32(tmp_path, standard, square):
    golden = golden_in(
        tmp_path,
        "import numpy\n"
        "class UnaryTestSpec:\n"
        f"    tolerance = {{'float16': {{'standard': {standard!r}}}}}\n"
        "    @staticmethod\n"
        "    def golden(x):\n"
        "        with numpy.errstate(over='ignore'): return x * x / 4\n",
    )
    ((want,),) = golden.expected(*about("float16"), [[np.array([300], np.float16)]], 0)
    assert want.astype(np.float16).tolist() == np.array([square / 4], np.float16).tolist()


@pytest.mark.parametrize(
    ("table", "result"), [("", 4), ("__golden__ = {'kernel': {'unary': 'other'}}", 9)]
)
def test_a_function_named_after_the_operator_serves_if_none_is_registered(tmp_path, table, result):
    source = f"def unary_golden(x): return x + 1\ndef other(x): return x * 3\n{table}"
    ((want,),) = golden_in(tmp_path, source).expected(*about("float16"), [[np.array([3])]], 0)
    assert want.tolist() == [result]


@pytest.mark.parametrize(("body", "result"), [("x.ndim + x", 3), ("x[0] + x", [6])])
def test_a_scalar_gets_a_dimension_only_if_the_golden_needs_one(tmp_path, body, result):
    golden = golden_in(
        tmp_path, f"def f(x): return {body}\n__golden__ = {{'kernel': {{'unary': 'f'}}}}"
    )
    ((want,),) = golden.expected(*about("int64"), [[np.array(3)]], 0)
    assert want.tolist() == result
