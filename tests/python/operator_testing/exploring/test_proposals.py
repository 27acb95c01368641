"""Families of cases, proposed sizes and shrinking, with nothing built."""

from dataclasses import replace
from random import Random

import pytest

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.inputs import value_range
from asctwin.operator_testing.definition import Attribute, Definition, Parameter
from asctwin.operator_testing.dtypes import find_dtype
from asctwin.operator_testing.exploring.family import Family
from asctwin.operator_testing.exploring.retyping import retyped
from asctwin.operator_testing.exploring.shrinking import shrink
from asctwin.operator_testing.exploring.sizes import emptied, other_platforms, propose
from asctwin.operators import Platform

X = Parameter("x", False, False, [], False, "", "", False, False, None)
DEFINITION = Definition(
    "Op",
    [X, replace(X, name="other", is_optional=True), replace(X, name="axes", is_optional=True)],
    [replace(X, name="y")],
    [Attribute("normalized_shape", "list_int", True, None), Attribute("group", "int", True, 1)],
    {},
)


def family(shapes, dtypes="float32", **cells):
    case = Case("a", "", {"input_shapes": shapes, "input_dtypes": dtypes, **cells})
    return Family(DEFINITION, case, case.call(DEFINITION))


def test_equal_extents_stay_equal_and_given_values_stay():
    attributes = "{'axes': [0, 1], 'normalized_shape': [8], 'group': 8}"
    found = family("((2, 1, 8), (8,), (2,))", attributes=attributes)
    case = found.case("b", {2: 5, 8: 33}, [Platform(2, 1024)])
    assert found.extents == [2, 8]
    assert case.value("input_shapes") == ((5, 1, 33), (33,), (2,))
    assert case.attributes() == {"axes": [0, 1], "normalized_shape": [33], "group": 8}
    assert case.other_platforms() == [Platform(2, 1024)]


def test_a_half_stays_a_half():
    found = family("((6, 20), (6, 10))")
    assert found.extents == [6, 10]
    assert found.case("b", {10: 7}, ()).value("input_shapes") == ((6, 14), (6, 7), None)


def test_indices_stay_in_range_and_huge_values_go():
    found = family(
        "((50, 4), (9,))", "('float32', 'int32')", input_data_ranges="((-inf, inf), (0, 49))"
    )
    case = found.case("b", {50: 3, 9: 100}, ())
    assert [value_range(case, index, 0) for index in (0, 1)] == [[-2, 2], [0, 2]]


def test_outputs_by_analogy():
    pooled = family("((3, 10),)", output_shapes="((3, 5),)", output_dtypes="float32")
    assert pooled.outputs_by_analogy({3: 7})[0][0].shape == (7, 5)
    assert pooled.outputs_by_analogy({10: 12}) is None


def test_a_fractal_format_is_not_varied():
    assert family("((2, 4, 16, 16),)", input_ori_shapes="((64, 32),)").extents == []


def test_proposals_are_seeded_bounded_and_reach_the_edges():
    found = family("((4096, 5120), (5120,))")

    def draw(seed):
        random = Random(seed)
        return [propose(random, found, {}, [1000], 64) for _ in range(600)]

    proposals = draw(1)
    assert proposals == draw(1) != draw(2)
    assert max(map(found.nbytes, proposals)) <= 16 << 20
    rows = {sizes[5120] for sizes in proposals}
    assert rows >= {1, 7, 8, 9, 63, 64, 65, 999, 1000, 1001}
    assert any(row > 64 * 1000 for row in rows)


@pytest.mark.parametrize("card", [Platform(), Platform(1, 32)])
def test_other_platforms_fit_on_the_card(card):
    for seed in range(50):
        for cores, ub_bytes in other_platforms(Random(seed), card):
            assert 1 <= cores <= card.cores and 0 < ub_bytes <= card.ub_bytes


@pytest.mark.parametrize(
    ("fails", "start", "least"),
    [
        (lambda a, b: b > 1000, (70, 90001), (1, 1001)),
        (lambda a, b: a > 4 and b % 64 == 0, (300, 64000), (5, 128)),
        (lambda a, b: b > 500 and b % 8 == 1, (9, 4097), (1, 513)),
    ],
)
def test_shrinking(fails, start, least):
    tried = []

    def still_fails(sizes):
        tried.append(sizes)
        return fails(*sizes.values())

    a, b = shrink(dict(enumerate(start)), still_fails).values()
    assert fails(a, b) and a <= least[0] and b <= least[1] and len(tried) <= 80


def test_no_index_is_left_pointing_into_an_empty_tensor():
    gather = family("((50, 4), (9,))", "('float32', 'int32')")
    assert {emptied(Random(seed), gather, {50: 3})[9] for seed in range(9)} == {0}
    assert family("((50, 4),)").extents_that_can_be_empty() == [50, 4]


def test_other_dtypes_keep_their_kind_and_their_formats():
    rows = [
        ("float32", "int32", "float32", 2),
        ("float16", "int64", "float16", 2),
        ("bfloat16", "int32", "bfloat16", 29),  # a fractal format
        ("int32", "int32", "int32", 2),
        ("float32", "int32", "hifloat8", 2),
    ]
    *columns, formats = zip(*rows, strict=True)
    x, index, y = (
        replace(X, name=name, type_codes=[find_dtype(d).code for d in c], format_codes=formats)
        for name, c in zip("xiy", columns, strict=True)
    )
    definition = Definition("Op", [x, index], [y], [], {})
    cells = {"input_shapes": "((4,), (2,))", "input_dtypes": "('float32', 'int32')"}
    case = Case("a", "", {**cells, "output_shapes": "((2,),)", "output_dtypes": "float32"})
    (other,) = retyped(definition, case, case.call(definition))
    assert other.value("input_dtypes") == ("float16", "int64")
    assert other.value("output_dtypes") == ("float16",)
