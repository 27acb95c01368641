"""Garbled text gets a ValueError that says what is wrong, or is read. Nothing else is raised."""

import random
import re
import traceback
from collections import Counter
from dataclasses import replace

import pytest

from asctwin.arch import Card, default_generation
from asctwin.operator_testing.cases.case_list import read_case_list
from asctwin.operator_testing.cases.command_line import command_line_case
from asctwin.operator_testing.cases.inputs import make_inputs
from asctwin.operator_testing.definition import Attribute, Definition, Parameter
from asctwin.operator_testing.host.request import encode_request
from asctwin.operator_testing.kernel.outline import parse_outline
from asctwin.operator_testing.results.judging import limits_of
from asctwin.operators import Platform

X = Parameter("x", False, False, [], False, "", "", False, False, None)
DEFINITION = Definition(
    "Op",
    [X, replace(X, name="xs", is_list=True), replace(X, name="axis", is_optional=True)],
    [replace(X, name="y")],
    [Attribute("k", "int", True, 1), Attribute("rows", "list_list_int", True, None)],
    {},
)
CELLS = {
    "testcase_name": "a",
    "input_shapes": "((2, 3), ((1,), (2,)), (2,))",
    "input_ori_shapes": "((6,),)",
    "input_dtypes": "('float16', ('int8', 'bool'), 'int64')",
    "input_formats": "('ND',)",
    "output_shapes": "((2, 3),)",
    "output_dtypes": "('float32',)",
    "attributes": "{'k': 2, 'rows': [[1], [2, 3]], 'axis': [0, 1]}",
    "input_data_ranges": "((-1, 1, 0), ((0, 5), (0, 1)))",
    "precision_tolerances": "((0.1, 0),)",
    "absolute_precision": "1e-8",
    "is_enabled": "True",
    "input_strides": "((8, 2),)",
    "also_on": "((2, 4096),)",
    "deterministic": "False",
    "soc_series": "('-Ascend310',)",
}
LIST = ",".join(CELLS) + "\n" + (",".join(f'"{cell}"' for cell in CELLS.values()) + "\n") * 2
OUTLINE = """
ASCENDC_TPL_ARGS_DECL(Op, ASCENDC_TPL_UINT_DECL(a, 4, 2, 1, 0, 3, 9),
  ASCENDC_TPL_BOOL_DECL(b, 0, 1), ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, ASCENDC_TPL_INPUT(0)));
ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(a, 0, 1, 1, 2), ASCENDC_TPL_BOOL_SEL(b, true),
  ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT), ASCENDC_TPL_TILING_STRUCT_SEL(Data))
__global__ void op(GM_ADDR x) { REGISTER_TILING_DEFAULT(Data); TILING_KEY_IS(010UL + 2 * 3); }
"""
PIECES = [
    *"()[]{},:;'\"\n\0#\\-*|中",
    *("", "()", "{}", "{1}", "None", "nan", "inf", "-1", "0", "7", "1.5", "1j", "b'x'", "..."),
    *("True", "word", "'1'", "1e999", "9" * 30, "9" * 400, "[[[]]]", "(1, (2,))", "'\\ud800'"),
]


def garbled(text, choice):
    tokens = re.findall(r"'\w*'|[\w.]+|.", text, re.S)
    for _ in range(choice.randint(1, 3)):
        # Mostly a value for a value, since other changes seldom get past the syntax.
        values = [i for i, token in enumerate(tokens) if re.fullmatch(r"'\w*'|[\d.]+", token)]
        if values and choice.random() < 0.7:
            tokens[choice.choice(values)] = choice.choice(PIECES)
        else:
            at = choice.randrange(len(tokens) + 1)
            tokens[at : at + choice.randint(0, 3)] = [choice.choice(PIECES)]
    return "".join(tokens)


def use(case):
    """What the runner does with a case before it launches."""
    if case.defect or case.skip_reason(default_generation()):
        return
    case.require_well_formed()
    case.undeclared_attributes(DEFINITION)
    call = case.call(DEFINITION)
    DEFINITION.require_operands(call)
    if call.outputs:
        encode_request(DEFINITION, call, Card(default_generation()), Platform())
    if all(tensor.nbytes < 10**4 for operand in call.inputs for tensor in operand):
        make_inputs(case, DEFINITION, call, 0)
    limits_of(case, 0, 0, call.inputs[0][0].dtype)


def read_list(choice, path):
    path.write_text(garbled(LIST, choice))
    for case in read_case_list(path).cases:
        use(case)


def read_command_line(choice, _):
    words = ["float16:2x3", "int8:4", "float32:6", "rows=[[1], [2]]", "-1,1"]
    at = choice.randrange(len(words))
    words[at] = garbled(words[at], choice)
    use(command_line_case(DEFINITION, words[:2], words[2:3], words[3:4], words[4]))


def read_outline(choice, path):
    template = parse_outline(garbled(OUTLINE, choice), path, ["op"]).template
    for key in template.keys({"ASCENDC_TPL_INPUT(0)": 1}) if template else ():
        template.describe(key)
        template.tiling_struct(template.decode(key))


@pytest.mark.filterwarnings("ignore::SyntaxWarning")  # of a C++ expression such as 7or
@pytest.mark.parametrize("read", [read_list, read_command_line, read_outline])
def test_garbled_text(read, tmp_path):
    outcomes = Counter()
    for seed in range(1000):
        try:
            read(random.Random(seed), tmp_path / "file")
            outcomes["read"] += 1
        except (ValueError, TypeError) as error:
            *_, last = traceback.extract_tb(error.__traceback__)
            assert last.line.startswith("raise") and "asctwin" in last.filename, (seed, error)
            outcomes["refused"] += 1
    assert min(outcomes["read"], outcomes["refused"]) >= 20
