"""Case lists, generated inputs and verdicts, with no compiler involved."""

import math
from dataclasses import replace

import ml_dtypes
import numpy as np
import pytest

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.case_list import read_cases
from asctwin.operator_testing.cases.inputs import make_inputs
from asctwin.operator_testing.cases.literals import parse_literal
from asctwin.operator_testing.definition import Attribute, Call, Definition, Parameter, Tensor
from asctwin.operator_testing.dtypes import find_dtype
from asctwin.operator_testing.golden.script import Golden
from asctwin.operator_testing.results.judging import Limits, judge

X = Parameter("x", False, False, [], False, "", "", False, False, None)
UNARY = Definition("Unary", [X], [], [], {})


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ('testcase_name,input_shapes,absolute_precision\na,"((2, 3),)",1e-8', 2),
        ("\ufeffTestcase Name;Input_Shapes;absolute_precision\r\na;((2, 3),);1,00E-08\r\n", 2),
        ("Cases\n\ntestcase_name\tinput_shapes\tabsolute_precision\n\t\t\na\t[[2, 3]]\t1e-8\n", 5),
    ],
)
def test_a_list_as_spreadsheets_save_it(tmp_path, text, row):
    path = tmp_path / "cases.csv"
    path.write_bytes(text.encode())
    (case,) = read_cases(path)
    assert (case.name, case.place) == ("a", f"{path}:{row}")
    assert tuple(case.value("input_shapes")[0]) == (2, 3)
    assert case.value("absolute_precision") == 1e-8


def test_literals():
    assert parse_literal("(-inf, float('inf'), TRUE)") == (-math.inf, math.inf, True)
    for text in ("__import__('os')", "9**9**9", "(1,", "x"):
        with pytest.raises(ValueError, match="not a Python literal"):
            parse_literal(text)


def inputs(dtype, ranges, seed=0):
    cells = {"input_shapes": "((500,),)", "input_dtypes": repr(dtype), "input_data_ranges": ranges}
    case = Case("a", "", cells)
    return make_inputs(case, UNARY, case.call(UNARY), seed)[0][0]


def test_inputs_follow_their_range_and_seed():
    assert set(inputs("int8", "((125, 1000),)").tolist()) == {125, 126, 127}
    assert np.isnan(inputs("float16", "((nan, nan),)")).all()
    wide = inputs("float32", "((-inf, inf, 0.5),)")
    assert np.isinf(wide).sum() == 2 and 0.5 in wide and not np.isnan(wide).any()
    assert inputs("float32", "").tobytes() == inputs("float32", "((-2, 2),)").tobytes()
    assert inputs("float32", "").tobytes() != inputs("float32", "", seed=1).tobytes()


@pytest.mark.parametrize(
    ("dtype", "wrong", "from_floats", "passed"),
    [
        ("float32", [1.005] * 100, False, True),
        ("float32", [np.nan], False, True),
        ("float32", [1.02] * 2, False, False),
        ("int8", [2], True, True),
        ("int8", [2], False, False),
        ("int8", [3], True, False),
        ("int4", [-1], True, False),
    ],
)
def test_verdicts(dtype, wrong, from_floats, passed):
    want = np.ones(100, dtype)
    got = want.copy()
    got[: len(wrong)] = wrong
    tensor = Tensor(find_dtype(dtype), (100,), data=find_dtype(dtype).pack(got))
    assert judge(tensor, want, Limits(0.01, 0.01, 0), from_floats).passed == passed


def test_four_bit_elements_pack_low_nibble_first():
    int4, values = find_dtype("int4"), np.array([1, -2, 3], ml_dtypes.int4)
    assert int4.pack(values).tolist() == [0xE1, 0x03]
    assert int4.unpack(int4.pack(values), (3,)).tolist() == [1, -2, 3]


@pytest.mark.parametrize("shapes", ["((4,),)", "((4,), (1,))"])
def test_an_attribute_gives_an_input_its_values_and_a_listed_dtype(shapes):
    definition = replace(UNARY, inputs=[X, replace(X, name="axis", type_codes=[3, 9])])
    cells = {"input_shapes": shapes, "input_dtypes": "('float32',)", "attributes": "{'axis': 1}"}
    case = Case("a", "", cells)
    (axis,) = make_inputs(case, definition, case.call(definition), 0)[1]
    assert (axis.dtype, axis.tolist()) == (np.int32, [1])


def test_an_attribute_with_a_reserved_name():
    definition = replace(UNARY, attributes=[Attribute("nan", "float", False, None)])
    cells = {"input_shapes": "((),)", "input_dtypes": "'half'", "attributes": "{'nan_in__': 2}"}
    assert Case("a", "", cells).call(definition).attributes == {"nan": 2.0}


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
    ((want,),) = Golden(path, "unary").expected(case, definition, call, [[np.zeros(3)]], 0)
    assert want.tolist() == [1, 20, 3]
