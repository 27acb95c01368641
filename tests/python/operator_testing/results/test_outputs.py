"""Shapes, a golden's own standards, unwritten elements and rounding, with no kernel."""

import numpy as np
import pytest

from asctwin.arch import default_generation
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.definition import Call, Definition, Parameter, Tensor
from asctwin.operator_testing.dtypes import find_dtype
from asctwin.operator_testing.golden.kept import Golden
from asctwin.operator_testing.kernel.launch import UNWRITTEN_BYTE
from asctwin.operator_testing.results.outputs import Output, OutputJudge
from asctwin.operator_testing.results.result import Result
from asctwin.operator_testing.results.rounding import judge_up_to_rounding
from asctwin.operator_testing.results.unwritten import describe_unwritten, unwritten_elements
from asctwin.operator_testing.settings import Settings

X = Parameter("x", False, False, [], False, "", "", False, False, None)
DEFINITION = Definition("Op", [X], [X], [], {})
ONES = np.ones(100, np.float32)


def tensor(array):
    return Tensor(find_dtype(array.dtype), array.shape, data=array)


def with_first(*values, base=ONES):
    return np.concatenate([np.array(values, base.dtype), base[len(values) :]])


@pytest.fixture
def causes(write):
    """Why `got` fails against `want`, for a golden whose class has that body."""

    def judge(got, want, body="", disable=None, **cells):
        text = f"class OpTestSpec:\n    def golden(x): return x\n    {body}"
        golden = Golden(write("golden.py", text), "op", default_generation())
        call, result = Call([(tensor(ONES),)], [(tensor(got),)], {}), Result(Case("a", "", cells))
        OutputJudge(DEFINITION, call, Settings(disable=disable), result).against_golden(
            golden, [(tensor(got),)], [[want]]
        )
        return [problem.cause for problem in result.problems]

    return judge


def test_shapes(causes):
    got = np.arange(6, dtype=np.float32).reshape(2, 3)
    for shape in ((2, 3), (2, 1, 3), (6,)):
        assert causes(got, got.reshape(shape)) == []
    assert causes(got, got.reshape(3, 2)) == ["wrong-shape"]
    assert causes(got, got.reshape(3, 2), disable=["wrong-shape"]) == []
    assert causes(got, got[:1], disable=["wrong-shape"]) == ["wrong-shape"]


def test_ones_stand_for_an_unused_output_only_beside_a_used_one(write):
    golden = Golden(write("golden.py", "class OpTestSpec: golden = id"), "op", default_generation())
    blank = tensor(np.full(400, UNWRITTEN_BYTE, np.uint8).view(np.float32))

    def passes(first, want):
        outputs, result = [(first,), (blank,)], Result(Case("a", "", {}))
        definition = Definition("Op", [], [X, X], [], {})
        judge = OutputJudge(definition, Call([], outputs, {}), Settings(), result)
        judge.against_golden(golden, outputs, [[ONES], [want]])
        return not result.problems

    assert passes(tensor(ONES), ONES)
    assert not passes(tensor(ONES), with_first(2))
    assert not passes(blank, ONES)


BYTES = np.full(100, 10, np.int8)


@pytest.mark.parametrize(
    ("standard", "meets", "misses"),
    [
        ({"standard": "binary_equal"}, ONES, with_first(1 + 2**-23)),
        ({"standard": "BinaryCompareStandard"}, ONES, with_first(1 + 2**-23)),
        ({"standard": "IsClose", "rtol": 0.1}, ONES * 1.09, with_first(1.11)),
        ({"standard": "close", "ptol": 0.02}, with_first(5, 5), with_first(5, 5, 5)),
        ({"standard": "stat_rel_err"}, with_first(1 + 9 * 2**-13), with_first(1 + 11 * 2**-13)),
        ({"standard": "stat_rel_err", "threshold": 0.01}, ONES * 1.009, ONES * 1.011),
        ({"standard": "stat_rel_err", "threshold": 0.5}, ONES * 1.4, with_first(np.nan)),
        ({"standard": "cosine"}, ONES * 3, with_first(0, 0, 0)),
        ({"standard": "quant"}, BYTES + 1, with_first(12, base=BYTES)),
        ({"standard": "cross_check", "level": "L1"}, with_first(1.00005), with_first(1.001)),
    ],
)
def test_a_goldens_own_standard(causes, standard, meets, misses):
    want = BYTES if meets.dtype == np.int8 else ONES
    body = f"tolerance = { {want.dtype.name: standard} }"
    assert causes(meets, want, body) == []
    assert causes(misses, want, body) in (["mismatch"], ["spec-tolerance"])


def test_a_rows_own_tolerance_is_enough(causes):
    got, body = with_first(1 + 2**-23), "tolerance = {'float32': {'standard': 'binary'}}"
    assert causes(got, ONES, body) == ["spec-tolerance"]
    assert causes(got, ONES, body, precision_tolerances="((0.001, 0),)") == []
    assert causes(got, ONES, body, disable=["spec-tolerance"]) == []


def test_a_goldens_own_comparison(causes):
    want = np.arange(4, dtype=np.float32)
    sorting = "def pre_compare(*arrays): return [sorted(array) for array in arrays]"
    first = "def compare(got, want, **_): return {'pass': got[0] == want[0]}"
    assert causes(want[::-1].copy(), want, sorting) == []
    assert causes(want + 1, want, sorting) == ["mismatch"]
    assert causes(want * 2, want, first) == []
    assert causes(want + 1, want, first) == ["mismatch"]


def test_a_golden_imports_the_test_kits_helpers(write):
    text = (
        "from ttk.utilities import numpy_hifloat8\n"
        "from ttk.utilities.dtypes import numpy_bfloat16, numpy_to_torch_tensor\n"
        "class OpTestSpec:\n"
        "    def golden(x): return x.astype(numpy_hifloat8())"
    )
    golden = Golden(write("golden.py", text), "op", default_generation())
    call = Call([(tensor(ONES),)], [(tensor(ONES),)], {})
    ((want,),) = golden.expected(Case("a", "", {}), DEFINITION, call, [[ONES]], 0)
    assert want.dtype.name == "hifloat8" and (want.astype("float32") == 1).all()


def test_an_element_that_equals_the_fill_by_chance_is_written():
    def launch(fill):
        return tensor(np.array([0x5B, fill, 3, fill], np.uint8))

    output = Output("y", 0, 0, launch(0x5B), np.array([0x5A, 1, 3, 1], np.uint8))
    masks = unwritten_elements([output], lambda fill: {"y": launch(fill)})
    assert masks["y"].tolist() == [False, True, False, True]
    assert describe_unwritten("y", masks["y"]).endswith("2 of 4 elements, from [1] to [3]")


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_another_order_of_a_sum_is_rounding_and_a_lost_term_is_not(dtype):
    terms = np.random.default_rng(0).uniform(-2, 2, (500, 64)).astype(dtype)
    sums = [part.cumsum(axis=1)[:, -1].copy() for part in (terms, terms[:, ::-1], terms[:, 1:])]
    call = Call([(tensor(terms),)], [(tensor(sums[0]),)], {})
    assert (sums[0] != sums[1]).any()
    assert judge_up_to_rounding(tensor(sums[1]), sums[0], call).passed
    assert not judge_up_to_rounding(tensor(sums[2]), sums[0], call).passed
