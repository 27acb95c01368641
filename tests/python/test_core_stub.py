"""_core.pyi against the signatures that the compiled module reports."""

import ast
from pathlib import Path

import pytest

import asctwin
from asctwin import _core

STUB = ast.parse(Path(asctwin.__file__).with_name("_core.pyi").read_text())
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def declared(scope):
    return {node.name: node for node in scope.body if isinstance(node, DEFINITIONS)}


def public(scope):
    return {name for name in scope if not name.startswith("_")}


def callables(scope, owner, prefix=""):
    for name, node in declared(scope).items():
        member = getattr(owner, name, None)
        if isinstance(node, ast.ClassDef):
            yield from callables(node, member, f"{name}.")
        else:
            yield pytest.param(node, member, id=prefix + name)


def is_compatible(stated, reported):
    """The module knows nothing of an `object`, nor of what its containers hold."""
    stated, reported = ast.unparse(stated), ast.unparse(reported).removesuffix(" | None")
    return reported == "object" or reported in (stated, stated.partition("[")[0])


def test_the_names_agree():
    assert public(declared(STUB)) == public(vars(_core))
    for name, node in declared(STUB).items():
        if isinstance(node, ast.ClassDef):
            assert public(declared(node)) == public(vars(getattr(_core, name)))


@pytest.mark.parametrize(("stated", "member"), list(callables(STUB, _core)))
def test_a_signature_agrees(stated, member):
    assert isinstance(member, property) == bool(stated.decorator_list)
    ((text, *_),) = getattr(member, "fget", member).__nb_signature__
    (reported,) = ast.parse(text.replace("def (", "def getter(") + ": ...").body
    ours, theirs = (
        [a for a in (*node.args.posonlyargs, *node.args.args) if a.arg != "self"]
        for node in (stated, reported)
    )
    assert stated.args.vararg is None
    assert [a.arg for a in ours] == [a.arg for a in theirs]
    for our, their in zip(ours, theirs, strict=True):
        assert is_compatible(our.annotation, their.annotation), our.arg
    assert is_compatible(stated.returns, reported.returns)
