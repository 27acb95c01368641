from dataclasses import replace

import numpy as np
import pytest

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.inputs import make_inputs, value_range
from asctwin.operator_testing.definition import Attribute, Definition, Parameter

X = Parameter("x", False, False, [], False, "", "", False, False, None)
UNARY = Definition("Unary", [X], [], [], {})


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


@pytest.mark.parametrize(
    ("declared", "text", "expected"),
    [
        (["axis"], "{'axes': 2}", {"axis": 2}),
        (["axes"], "{'axis': 2}", {"axes": 2}),
        (["axis"], "{'axes': 2, 'axis': 3}", {"axis": 3}),
        (["axis", "axes"], "{'axes': 2}", {"axis": 0, "axes": 2}),
    ],
)
def test_axis_and_axes_stand_for_each_other(declared, text, expected):
    definition = replace(UNARY, attributes=[Attribute(n, "int", True, 0) for n in declared])
    case = Case("a", "", {"input_shapes": "((),)", "input_dtypes": "'half'", "attributes": text})
    assert case.call(definition).attributes == expected
    assert case.undeclared_attributes(definition) == []


def test_an_attribute_that_the_operator_lacks_is_named():
    definition = replace(UNARY, attributes=[Attribute("alpha", "float", True, 1.0)])

    def undeclared(text):
        return Case("a", "", {"attributes": text}).undeclared_attributes(definition)

    assert undeclared("{'alpha_in__': 1, 'x': 2, 'alpha2': 3, 'note': 4}") == ["alpha2", "note"]
    for name in ("alhpa", "Alpha", "alph"):
        with pytest.raises(ValueError, match=f"no attribute '{name}'; did you mean alpha"):
            undeclared(f"{{'{name}': 2}}")


def test_a_single_origin_shape_is_the_first_tensors_alone():
    cells = {"input_shapes": "((6),(6))", "input_dtypes": "int8", "input_ori_shapes": "((2,3))"}
    (a,), (b,) = Case("a", "", cells).call(replace(UNARY, inputs=[X, X])).inputs
    assert (a.shape, a.origin_shape, b.origin_shape) == ((6,), (2, 3), None)


@pytest.mark.parametrize("origin", ["((-1, 3),)", "((-2,),)"])
def test_an_origin_shape_that_is_unknown_counts_as_not_given(origin):
    cells = {"input_shapes": "((2, 3),)", "input_dtypes": "int8", "input_ori_shapes": origin}
    ((x,),) = Case("a", "", cells).call(UNARY).inputs
    assert (x.shape, x.origin_shape) == ((2, 3), None)


def test_elewise_leaves_the_shapes_to_be_inferred_and_keeps_the_dtypes():
    cells = {"input_shapes": "((2,),)", "input_dtypes": "int8"}
    case = Case("a", "", cells | {"output_shapes": "ELEWISE", "output_dtypes": "int32"})
    call = case.call(replace(UNARY, outputs=[X]))
    assert call.outputs == []
    ((y,),) = case.with_output_dtypes(replace(call, outputs=call.inputs)).outputs
    assert (y.shape, y.dtype.name) == ((2,), "int32")


def test_a_lists_members_may_have_their_entries_among_the_others():
    shapes = "((4,), ((2,), (2,)), (3,))"
    nested, flat = "((0, 1), ((2, 3), (4, 5)), (6, 7))", "((0, 1), (2, 3), (4, 5), (6, 7))"
    for ranges in (nested, flat):
        case = Case("a", "", {"input_shapes": shapes, "input_data_ranges": ranges})
        lows = [value_range(case, *place)[0] for place in ((0, 0), (1, 0), (1, 1), (2, 0))]
        assert lows == [0, 2, 4, 6]
