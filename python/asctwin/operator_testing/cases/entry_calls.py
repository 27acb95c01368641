"""Makes a kernel's case of a call of an aclnn entry, by matching its arguments to the definition.

The entry's own code does not run. So the result is a call that resembles the listed one, and it is
skipped if the operator's host code refuses it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from asctwin.operator_testing.cases.case import Case, EntryArgument
from asctwin.operator_testing.definition import Definition, Parameter
from asctwin.operator_testing.dtypes import BY_CODE

_SUFFIX = re.compile(r"(optional|ref)$")
# PyTorch's names, which entries have, and the graph's, which definitions have.
_SYNONYMS = {
    **dict.fromkeys(("dim", "dims", "dimension", "axes"), "axis"),
    **{"eps": "epsilon", "keepdim": "keepdims"},
}
# An entry takes a number for these, and a definition the word.
_NUMBERED_WORDS = {"reduction": ("none", "mean", "sum"), "approximate": ("none", "tanh")}


def matched(case: Case, definition: Definition) -> tuple[Case, list[str]]:
    """Also returns the names of the arguments that the definition has no place for."""
    assert case.entry_arguments is not None
    outputs = {"out", *(_plain(p.name) for p in definition.outputs)}
    outputs -= {_plain(p.name) for p in definition.inputs}
    given = [a for a in case.entry_arguments if not (a.is_tensor and _plain(a.name) in outputs)]
    places = _places(given, definition)
    values = _values(places, definition)
    places = {name: a for name, a in places.items() if a.is_tensor or name in values}
    tensors = [_tensor(p, places.get(p.name), given) for p in definition.inputs]
    columns = {
        "input_dtypes": tuple(tensor.dtype for tensor in tensors),
        "input_shapes": tuple(tensor.shape for tensor in tensors),
        "input_data_ranges": tuple(tensor.value_range for tensor in tensors),
        "attributes": values,
    }
    if any(tensor.strides for tensor in tensors):
        columns["input_strides"] = tuple(tensor.strides for tensor in tensors)
    cells = {column: repr(value) for column, value in columns.items()}
    placed = {id(argument) for argument in places.values()}
    left = [a for a in given if id(a) not in placed and (a.shape, a.value) != (None, None)]
    return replace(case, cells={**cells, **case.cells}), [a.name or "a tensor" for a in left]


def _plain(name: str) -> str:
    plain = _SUFFIX.sub("", name.replace("_", "").lower())
    return _SYNONYMS.get(plain, plain)


def _places(given: Sequence[EntryArgument], definition: Definition) -> dict[str, EntryArgument]:
    """By name, and then in order: tensors to inputs, values to required inputs and attributes."""
    inputs = [parameter.name for parameter in definition.inputs]
    attributes = [attribute.name for attribute in definition.attributes]
    places: dict[str, EntryArgument] = {}
    tensors: list[EntryArgument] = []
    values: list[EntryArgument] = []
    for argument in given:
        names = inputs if argument.is_tensor else attributes + inputs
        namesakes = [n for n in names if n not in places and _plain(n) == _plain(argument.name)]
        if namesakes:
            places[namesakes[0]] = argument
        else:
            (tensors if argument.is_tensor else values).append(argument)
    places |= zip([name for name in inputs if name not in places], tensors, strict=False)
    required = [p.name for p in definition.inputs if not p.is_optional and p.name not in places]
    places |= zip(required, values, strict=False)
    values, attributes = values[len(required) :], [n for n in attributes if n not in places]
    if len(values) == len(attributes):
        places |= zip(attributes, values, strict=True)
    return places


def _values(places: dict[str, EntryArgument], definition: Definition) -> dict[str, object]:
    """One that is not of its attribute's type is left out, since it means something else."""
    values = {name: a.value for name, a in places.items() if a.value is not None}
    for attribute in (a for a in definition.attributes if a.name in values):
        value, words = values[attribute.name], _NUMBERED_WORDS.get(attribute.name, ())
        if attribute.type == "str" and type(value) is int and 0 <= value < len(words):
            values[attribute.name] = words[value]
        try:
            attribute.convert(values[attribute.name])
        except TypeError:
            del values[attribute.name]
    return values


def _tensor(
    parameter: Parameter, argument: EntryArgument | None, given: Sequence[EntryArgument]
) -> EntryArgument:
    """A value's dtype is the first tensor's, unless the host code reads it or lists others."""
    if argument and argument.is_tensor:
        return argument
    dtype = next((a.dtype for a in given if a.is_tensor), None)
    dtype = dtype[0] if isinstance(dtype, tuple) else dtype
    listed = [BY_CODE[code].name for code in parameter.type_codes if code in BY_CODE]
    if listed and (parameter.host_reads_value or dtype is None):
        dtype = listed[0]
    return EntryArgument(parameter.name, dtype=dtype)
