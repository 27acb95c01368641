import math

import pytest

from asctwin.operator_testing.cases.literals import parse_literal, parse_shapes, parse_words


def test_literals():
    assert parse_literal("(-inf, float('inf'), TRUE)") == (-math.inf, math.inf, True)
    for text in ("__import__('os')", "9**9**9", "(1,", "x"):
        with pytest.raises(ValueError, match="not a Python literal"):
            parse_literal(text)


def test_a_word_needs_no_quotes():
    assert parse_words("(float32, 'half', None, (ND,))") == ("float32", "half", None, ("ND",))
    assert parse_words("{mode: tanh, 'x': -inf}") == {"mode": "tanh", "x": -math.inf}


@pytest.mark.parametrize(
    ("text", "shapes"),
    [
        ("((2,3))", ((2, 3),)),
        ("((2),(3))", ((2,), (3,))),
        ("((5))", ((5,),)),
        ("((2, 3), ( 4 ), None)", ((2, 3), (4,), None)),
        ("(())", ((),)),
        ("((0,))", ((0,),)),
        ("()", ()),
    ],
)
def test_a_tuple_of_one_needs_no_comma(text, shapes):
    assert parse_shapes(text) == shapes


def test_limits():
    assert parse_literal("[" * 16 + "1" + "]" * 16)
    for text in ("[" * 17 + "1" + "]" * 17, "-" * 500 + "1"):
        with pytest.raises(ValueError, match="nests deeper than 16 levels"):
            parse_literal(text)
    for text in ("(" * 10**5, "1+" * 10**5 + "1", "9" * 10**5):
        with pytest.raises(ValueError, match="not a Python literal"):
            parse_literal(text)
    with pytest.raises(ValueError, match="the limit is 1,048,576"):
        parse_literal("1," * 2**20)
