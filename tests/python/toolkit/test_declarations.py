import pytest

from asctwin.arch import card_named
from asctwin.toolkit.declarations import Declarations


@pytest.fixture
def declarations(tmp_path):
    for name in ("add_v2.cpp", "sub/leaky_relu.cpp", "sub/old.cpp", "sub/new.cpp"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    return Declarations(
        [
            ["kernels", "k", str(tmp_path)],
            ["source", "k", "", "", "sub", ""],
            ["source", "k", "Mul", "", "sub", "old.cpp"],
            ["source", "k", "Mul", "ascend950", "./sub", "new.cpp"],
            ["options", "k", "ALL", "", "-DALL", "-I/a b"],
            ["options", "k", "Mul", "Ascend910B4", "-DOLD -g"],
            ["options", "another", "ALL", "", "-DANOTHER"],
        ]
    )


@pytest.mark.parametrize(
    ("op_type", "chip", "source", "options"),
    [
        ("AddV2", "950", "add_v2.cpp", []),
        ("LeakyRelu", "910b", "sub/leaky_relu.cpp", []),
        ("Mul", "950", "sub/new.cpp", []),
        ("Mul", "910b", "sub/old.cpp", ["-DOLD", "-g"]),
    ],
)
def test_each_operator_gets_its_own_kernel(declarations, tmp_path, op_type, chip, source, options):
    choice = declarations.kernel(op_type, card_named(chip))
    assert (choice.source, choice.options) == (tmp_path / source, ["-DALL", "-I/a b", *options])


def test_a_missing_kernel_is_named(declarations):
    with pytest.raises(ValueError, match=r"Div has no kernel at .*sub/div\.cpp or .*/div\.cpp"):
        declarations.kernel("Div", card_named("950"))
