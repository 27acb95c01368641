"""The older lists, ATK's and those of aclnn calls give the calls that our own format would."""

import json
import random
from dataclasses import replace

import pytest

from asctwin.operator_testing.cases.atk import read_atk_list
from asctwin.operator_testing.cases.case_list import read_case_list
from asctwin.operator_testing.cases.entry_calls import matched
from asctwin.operator_testing.cases.inputs import value_range
from asctwin.operator_testing.definition import Attribute, Definition, Parameter

X = Parameter("x", False, False, [], False, "", "", False, False, None)
INT64 = 9
GATHER = Definition(
    "Gather",
    [
        X,
        replace(X, name="indices"),
        replace(X, name="axis", type_codes=[INT64], host_reads_value=True),
    ],
    [replace(X, name="y")],
    [Attribute("batch_dims", "int", True, 0), Attribute("epsilon", "float", True, 1.0)],
    {},
)
CONCAT = Definition("Concat", [replace(X, is_list=True), replace(X, name="bias")], [X], [], {})


def described(operands):
    return [[(t.dtype.name, t.shape) for t in operand] for operand in operands]


def test_an_older_list_with_a_constant_input(write):
    path = write(
        "old.csv",
        "testcase_name,dyn_inputs,stc_inputs,stc_outputs,dyn_input_dtypes,stc_input_dtypes,"
        "output_dtypes,const_input_indexes,other_compilation_params,other_runtime_params\n"
        """a,"((-1,),(-1,),(1,))","((8,),(3,))","((3,),)","('float16','int32','int64')","""
        """"('float16','int32')",float16,"(2,)",{'batch_dims': 1},{'axis': [0]}\n""",
    )
    listed = read_case_list(path)
    call = listed.cases[0].call(GATHER)
    assert described(call.inputs) == [[("float16", (8,))], [("int32", (3,))], [("int64", (1,))]]
    assert described(call.outputs) == [[("float16", (3,))]]
    assert (call.attributes["batch_dims"], listed.ignored_columns) == (1, [])


def test_an_older_list_groups_its_tensors(write):
    header = "stc_inputs,stc_input_dtypes,stc_input_as_list_distribution\n"
    rows = """"[[2],[3],[4]]","['int8','int8','float32']","[2,0]"\n"[[2]]",int8,[7]\n"""
    good, bad = read_case_list(write("old.csv", header + rows)).cases
    inputs = [[("int8", (2,)), ("int8", (3,))], [("float32", (4,))]]
    assert described(good.call(CONCAT).inputs) == inputs
    assert "input_as_list_distribution: [7] are not numbers from 0 to 1" in bad.defect


def test_a_list_of_aclnn_calls_has_strides(write):
    header = (
        "tensor_view_shapes,tensor_view_strides,tensor_dtypes,output_tensor_indexes,attributes\n"
    )
    row = """"((4,6),(2,),(4,2))","((1,4),(1,))","('fp32','int32','fp32')","(2,)",{'dim': 1}"""
    (case,) = read_case_list(write("calls.csv", header + row)).cases
    case, left = matched(case, GATHER)
    x, indices, axis = (operand[0] for operand in case.call(GATHER).inputs)
    assert (x.shape, x.strides, x.storage_shape, indices.strides) == ((4, 6), (1, 4), (24,), None)
    assert (case.attributes(), axis.dtype.name, left) == ({"axis": 1}, "int64", [])


def argument(name, kind, dtype, shape, values):
    return {"name": name, "type": kind, "dtype": dtype, "shape": shape, "range_values": values}


RECORD = {
    "id": 7,
    "inputs": [
        argument("self", "tensor", "bf16", [5, 6], {"name": "nd", "mean": [-9, 9], "std": [1, 2]}),
        argument("dim", "attr", "int", None, [1]),
        argument("index", "tensor", "int32", [3], [0, 5]),
        argument("eps", "attr", "double", None, [0, 0.5]),
        argument("mode", "attr", "string", None, "fast"),
        argument("level", "attr", "int", None, 2),
        argument("format", "attr", "non_param", None, "NCL"),
        argument("out", "tensor", "bf16", [5, 3], ["-inf", "inf"]),
    ],
}


def test_an_atk_case_is_matched_to_the_definition(write):
    (case,) = read_atk_list(write("atk_aclnnGather.json", json.dumps([RECORD])))
    case, left = matched(case, GATHER)
    inputs = [[("bfloat16", (5, 6))], [("int32", (3,))], [("int64", (1,))]]
    assert (case.name, described(case.call(GATHER).inputs)) == ("aclnnGather_7", inputs)
    assert (case.attributes(), left) == ({"axis": 1, "epsilon": 0.25}, ["mode", "level"])
    assert [value_range(case, index, 0) for index in (0, 1)] == [[-9, 9], [0, 5]]


def test_an_entrys_number_for_a_word(write):
    attributes = [Attribute(name, "str", True, "a") for name in ("reduction", "mode")]
    numbers = [argument(name, "attr", "int", None, 2) for name in ("reduction", "mode")]
    (case,) = read_atk_list(write("a.json", json.dumps([{"inputs": numbers}])))
    case, left = matched(case, replace(GATHER, attributes=attributes))
    assert (case.attributes(), left) == ({"reduction": "sum"}, ["mode"])


def test_an_atk_case_with_a_list_and_a_scalar(write):
    members = [argument("x1", "tensors", "fp16", [n], [-5, 5]) for n in (2, 3)]
    record = {"inputs": [members, argument("value", "scalar", "fp32", None, "inf")]}
    case, _ = matched(read_atk_list(write("a.json", json.dumps([record])))[0], CONCAT)
    inputs = [[("float16", (2,)), ("float16", (3,))], [("float16", (1,))]]
    assert described(case.call(CONCAT).inputs) == inputs
    assert case.attributes() == {"bias": float("inf")}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[\n{", "a.json:2: this is not JSON"), ("{}", "not one of ATK's"), ("[" * 10**5, "deeply")],
    ids=["cut", "object", "deep"],
)
def test_a_damaged_atk_list(write, text, cause):
    with pytest.raises(ValueError, match=cause):
        read_atk_list(write("a.json", text))


def test_a_garbled_atk_case_is_read_or_refused_with_a_message(write):
    choice, records = random.Random(0), []
    for _ in range(400):
        records.append(record := json.loads(json.dumps(RECORD)))
        item = choice.choice(record["inputs"])
        item[choice.choice(list(item))] = choice.choice([None, 1, "x", [], [[]], {}, [1.5], True])
    refused = 0
    for case in read_atk_list(write("a.json", json.dumps(records))):
        try:
            assert case.defect or matched(case, GATHER)[0].call(GATHER)
        except (ValueError, TypeError):
            refused += 1
    assert 0 < refused < 200
