import math

import pytest

from asctwin.operator_testing.cases.literals import parse_literal


def test_literals():
    assert parse_literal("(-inf, float('inf'), TRUE)") == (-math.inf, math.inf, True)
    for text in ("__import__('os')", "9**9**9", "(1,", "x"):
        with pytest.raises(ValueError, match="not a Python literal"):
            parse_literal(text)
