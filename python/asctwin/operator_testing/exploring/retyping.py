"""Gives a case the other dtypes that its operator's definition lists."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.definition import Call, Definition, Operand, Parameter
from asctwin.operator_testing.dtypes import BY_CODE, Dtype


def retyped(definition: Definition, case: Case, call: Call) -> Iterator[Case]:
    """Floats stay floats and integers stay integers, so that the case's values keep their sense."""
    if any("type" in name for name in case.attributes()):
        return  # it would have to follow
    sides = {
        "input": (definition.inputs, call.inputs),
        "output": (definition.outputs, call.outputs),
    }
    given = [pair for side in sides.values() for pair in zip(*side, strict=False) if pair[1]]
    bound = [(p, operand) for p, operand in given if p.type_codes and not p.types_are_free]
    rows = range(min((len(p.type_codes) for p, _ in bound), default=0))
    changes = {row: _changes(bound, row) for row in rows}
    formats = {_formats(bound, row) for row, change in changes.items() if change == {}}
    for row, change in changes.items():
        if change and _formats(bound, row) in formats:
            cells = {f"{name}_dtypes": _cell(*side, change) for name, side in sides.items()}
            yield replace(case.with_cells(cells), origin=case)


def _changes(bound: Sequence[tuple[Parameter, Operand]], row: int) -> dict[str, Dtype] | None:
    """The new dtypes, by parameter. None if one is of another kind."""
    changes = {}
    for parameter, operand in bound:
        old, new = operand[0].dtype, BY_CODE.get(parameter.type_codes[row])
        if new is None or _kind(new) != _kind(old):
            return None
        if new != old:
            changes[parameter.name] = new
    return changes


def _kind(dtype: Dtype) -> str:
    if "int" in dtype.name and dtype.bits >= 8:
        return "integer"
    return "float" if "float" in dtype.name and dtype.bits >= 16 else dtype.name


def _formats(bound: Sequence[tuple[Parameter, Operand]], row: int) -> object:
    return tuple(tuple(p.format_codes[row : row + 1]) for p, _ in bound if not p.formats_are_free)


def _cell(
    parameters: Sequence[Parameter], operands: Sequence[Operand], changes: Mapping[str, Dtype]
) -> str:
    names = tuple(
        changes.get(p.type_follows or p.name, operand[0].dtype).name if operand else None
        for p, operand in zip(parameters, operands, strict=False)
    )
    return repr(names) if names else ""
