"""One test case: the cells of its row, and what they mean for a given operator."""

import math
import warnings
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from asctwin._arrays import Array
from asctwin.arch import Generation, check_platform
from asctwin.operator_testing.cases.columns import NAME, OTHER_PLATFORMS, PARSERS, misspelt_name
from asctwin.operator_testing.cases.literals import nests, shortened
from asctwin.operator_testing.definition import (
    MOST_DIMENSIONS,
    Call,
    Definition,
    Operand,
    Parameter,
    Tensor,
)
from asctwin.operator_testing.dtypes import BY_CODE, Dtype, find_dtype
from asctwin.operators import Platform

# Lists and goldens spell an attribute whose name is reserved, such as nan, as nan_in__.
_RESERVED_SUFFIX = "_in__"
# Lists use either of these for the one that the definition has.
_SYNONYMS = {"axis": "axes", "axes": "axis"}
_UNKNOWN_EXTENTS = (-1, -2)


# A cell is consulted once per tensor, and a list can have hundreds.
@lru_cache(maxsize=64)
def _parsed(column: str, text: str) -> Any:
    return PARSERS[column](text)


class EntryArgument(NamedTuple):
    """Of an aclnn entry. For a list of tensors, each of the last four fields is a tuple."""

    name: str
    value: object = None  # of one that is no tensor
    is_tensor: bool = False
    dtype: object = None
    shape: object = None
    value_range: object = None
    strides: object = None


@dataclass(frozen=True)
class Case:
    """Cells are parsed on use, so that a malformed one fails its own case alone."""

    name: str
    place: str  # FILE:ROW, or empty for a case from the command line
    cells: Mapping[str, str]
    defect: str = ""  # what is wrong with the row as a whole
    is_commented_out: bool = False
    is_borrowed: bool = False  # from a list for another chip, or for an aclnn entry
    # They become cells once the operator's definition is known. See entry_calls.py.
    entry_arguments: Sequence[EntryArgument] | None = None
    listed_name: str = ""  # for --case, since --set and exploring can rename it
    origin: "Case | None" = None  # the one that exploring made it from

    def with_cells(self, cells: Mapping[str, str]) -> "Case":
        return replace(self, name=cells.get(NAME) or self.name, cells={**self.cells, **cells})

    def value(self, column: str) -> Any:
        text = self.cells.get(column, "") if column in PARSERS else ""
        try:
            return _parsed(column, text) if text else None
        except ValueError as error:
            raise ValueError(f"{column}: {error}") from None

    def entry(self, column: str, index: int, member: int, depth: int = 0) -> Any:
        """One tensor's entry, which has `depth` levels itself. The last one given repeats."""
        value = self.value(column)
        shapes = self.value("input_shapes" if column.startswith("input") else "output_shapes")
        if _length(shapes) < _length(value) and nests(shapes, 2) and not nests(value, depth + 1):
            # The members of lists have entries of their own, among those of the other tensors.
            index += member + sum(len(shape) - 1 for shape in shapes[:index] if nests(shape, 1))
        for position in (index, member):
            if nests(value, depth):
                value = value[min(position, len(value) - 1)] if value else None
        return None if value in ((), []) and depth == 0 else value

    def skip_reason(self, chip: Generation) -> str | None:
        if self.is_commented_out:
            return "its row starts with #"
        if self.value("is_enabled") not in (None, True, False):
            raise ValueError(f"is_enabled: {self._quoted('is_enabled')} is neither true nor false")
        if self.value("is_enabled") not in (None, True):
            return "is_enabled is false"
        series = () if self.is_borrowed else self.value("soc_series") or ()
        names = [str(name).lower() for name in (series if nests(series, 0) else [series])]
        wanted = [name for name in names if not name.startswith("-")]
        ours = tuple(chip.configs)
        is_excluded = any(name.startswith(ours, 1) for name in names if name.startswith("-"))
        if is_excluded or (wanted and not any(name.startswith(ours) for name in wanted)):
            return f"soc_series leaves out the {chip.product}"
        return None

    def attributes(self) -> dict[str, Any]:
        attributes = self.value("attributes") or {}
        if not isinstance(attributes, dict) or not all(isinstance(n, str) for n in attributes):
            example = "a dict of names and values, such as {'axis': 1}"
            raise ValueError(f"attributes: {self._quoted('attributes')} is not {example}")
        return deepcopy(attributes)

    def attributes_for(self, definition: Definition) -> dict[str, Any]:
        """Each is there in the definition's spelling too."""
        given = self.attributes()
        return {_as_declared(name, definition): value for name, value in given.items()} | given

    def require_well_formed(self) -> None:
        """Finds what is wrong whatever the operator is, so before anything is built."""
        for column in ("manual_input_binaries", "manual_golden_binaries"):
            if self.value(column):
                raise ValueError(f"{column} is not supported")
        self.attributes()
        self.value("input_dtypes")
        self._shapes("input_shapes")
        self.other_platforms()
        if self.value("deterministic") not in (None, True, False):
            text = self._quoted("deterministic")
            raise ValueError(f"deterministic: {text} is neither true nor false")

    def other_platforms(self) -> list[Platform]:
        """The core counts and UB sizes that must give the same outputs."""
        pairs = self.value(OTHER_PLATFORMS) or ()
        if not nests(pairs, 0) or not all(map(_is_pair, pairs)):
            example = "pairs of cores and UB bytes, such as ((6, 196608),)"
            raise ValueError(f"{OTHER_PLATFORMS}: {self._quoted(OTHER_PLATFORMS)} is not {example}")
        try:
            for pair in pairs:
                check_platform(*pair)
        except ValueError as error:
            raise ValueError(f"{OTHER_PLATFORMS}: {str(error).removeprefix('--')}") from None
        return [Platform(*pair) for pair in pairs]

    def undeclared_attributes(self, definition: Definition) -> list[str]:
        """Only the golden gets them. One that is nearly an omitted attribute's name is an error."""
        given = {_as_declared(name, definition) for name in self.attributes()}
        declared = {attribute.name for attribute in definition.attributes}
        undeclared = given - declared - {parameter.name for parameter in definition.inputs}
        names = sorted(map(shortened, undeclared))
        for name in names:
            if meant := misspelt_name(name, declared - given):
                lack = f"{definition.type} has no attribute {name!r}"
                raise ValueError(f"attributes: {lack}; did you mean {meant}?")
        return names

    def call(self, definition: Definition) -> Call:
        """Its tensors have no data yet, and it has no outputs if they are to be inferred."""
        given = self.attributes_for(definition)
        declared = {attribute.name for attribute in definition.attributes}
        inputs = self._operands("input", definition.inputs)
        for index, parameter in enumerate(definition.inputs):
            if given.get(parameter.name) is not None and len(inputs[index]) <= 1:
                shape = input_values(parameter.name, given[parameter.name]).shape or (1,)
                (tensor,) = inputs[index] or (self._tensor("input", index, 0, shape),)
                # A list may leave such an input out of its dtypes, or repeat another's there.
                if parameter.type_codes and tensor.dtype.code not in parameter.type_codes:
                    tensor = replace(
                        tensor, dtype=BY_CODE.get(parameter.type_codes[0], tensor.dtype)
                    )
                inputs[index] = (tensor,)
        is_inferred = self.value("output_shapes") is None or not definition.outputs
        return Call(
            inputs,
            [] if is_inferred else self._operands("output", definition.outputs),
            definition.bind_attributes({n: v for n, v in given.items() if n in declared}),
            bool(self.value("deterministic")),
        )

    def with_output_dtypes(self, call: Call) -> Call:
        """The case's own, in place of those that were inferred."""
        outputs = [
            tuple(
                replace(tensor, dtype=find_dtype(dtype))
                if (dtype := self.entry("output_dtypes", index, member))
                else tensor
                for member, tensor in enumerate(operand)
            )
            for index, operand in enumerate(call.outputs)
        ]
        return replace(call, outputs=outputs)

    def _quoted(self, column: str) -> str:
        return shortened(" ".join(self.cells[column].split()))

    def _shapes(self, column: str) -> Sequence[Any]:
        shapes = self.value(column) or ()
        if not nests(shapes, 0) or not all(shape is None or nests(shape, 0) for shape in shapes):
            example = "a tuple of shapes, such as ((2, 3),)"
            raise ValueError(f"{column}: {self._quoted(column)} is not {example}")
        return shapes

    def _operands(self, side: str, parameters: Sequence[Parameter]) -> list[Operand]:
        column = f"{side}_shapes"
        shapes = self._shapes(column)
        is_one_list = len(parameters) == 1 and parameters[0].is_list
        if is_one_list and nests(shapes, 1) and not nests(shapes, 2):
            shapes = (shapes,)
        if any(shape is not None for shape in shapes[len(parameters) :]):
            names = ", ".join(parameter.name for parameter in parameters)
            raise ValueError(f"{column} has {len(shapes)} entries, for the {side}s {names}")
        operands: list[Operand] = [()] * len(parameters)
        for index, shape in enumerate(shapes):
            if shape is not None:
                members = shape if nests(shape, 1) else [shape]
                operands[index] = tuple(self._tensor(side, index, *m) for m in enumerate(members))
        return operands

    def _tensor(self, side: str, index: int, member: int, shape: Any) -> Tensor:
        def entry(column: str, depth: int = 0) -> Any:
            return self.entry(f"{side}_{column}", index, member, depth)

        if entry("dtypes") is None:
            raise ValueError(f"{side}_dtypes gives {side} {index} no dtype")
        # Unlike dtypes and formats, these do not repeat.
        origin, strides = (
            entry(column, 1) if _has_entry(self.value(f"{side}_{column}"), index) else None
            for column in ("ori_shapes", "strides")
        )
        dtype, shape = find_dtype(entry("dtypes")), _shape(f"{side}_shapes", shape)
        if origin and nests(origin, 0) and any(extent in _UNKNOWN_EXTENTS for extent in origin):
            origin = None  # it was recorded from a graph, and the launch has the real one
        return Tensor(
            dtype,
            shape,
            str(entry("formats") or entry("ori_formats") or "ND"),
            None if origin is None else _shape(f"{side}_ori_shapes", origin),
            str(entry("ori_formats") or "") or None,
            strides=_view_strides(strides, dtype, shape) if strides else None,
        )


def _as_declared(name: str, definition: Definition) -> str:
    name = name.removesuffix(_RESERVED_SUFFIX)
    declared = {a.name for a in definition.attributes} | {p.name for p in definition.inputs}
    return _SYNONYMS[name] if name not in declared and _SYNONYMS.get(name) in declared else name


def input_values(name: str, value: object, dtype: np.dtype[Any] | None = None) -> Array:
    """What an attribute gives the input of its name."""
    try:
        with warnings.catch_warnings(action="error"), np.errstate(over="ignore"):
            return np.array(value) if dtype is None else np.array(value).astype(dtype)
    except (ValueError, TypeError, OverflowError, RuntimeWarning):
        wanted = f"an array of {'numbers' if dtype is None else dtype.name}"
        raise ValueError(f"attributes: {name} is {shortened(repr(value))}, not {wanted}") from None


def _view_strides(given: Any, dtype: Dtype, shape: tuple[int, ...]) -> tuple[int, ...] | None:
    """None if they are those of a dense tensor."""
    strides = _shape("input_strides", given)
    if len(strides) != len(shape):
        raise ValueError(f"input_strides: {strides} does not have the rank of the shape {shape}")
    axes = enumerate(zip(shape, strides, strict=True), 1)
    if 0 in shape or all(n == 1 or step == math.prod(shape[i:]) for i, (n, step) in axes):
        return None
    if dtype.bits < 8:
        raise ValueError(
            f"input_strides: the elements of {dtype.name} have no address of their own"
        )
    return strides


def _has_entry(entries: Any, index: int) -> bool:
    return index < _length(entries) and entries[index] is not None


def _is_pair(value: Any) -> bool:
    return _length(value) == 2 and all(type(number) is int for number in value)


def _length(value: Any) -> int:
    return len(value) if nests(value, 0) else 0


def _shape(column: str, shape: Any) -> tuple[int, ...]:
    if not nests(shape, 0) or not all(type(n) is int and 0 <= n < 2**63 for n in shape):
        raise ValueError(
            f"{column}: {shortened(repr(shape))} is not a shape of whole numbers from 0"
        )
    if len(shape) > MOST_DIMENSIONS:
        raise ValueError(f"{column}: a shape has over {MOST_DIMENSIONS} dimensions")
    return tuple(shape)
