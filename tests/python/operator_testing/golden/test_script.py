from dataclasses import replace

import numpy as np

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
