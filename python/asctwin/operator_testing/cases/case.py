"""One test case: the cells of its row, and what they mean for a given operator."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from asctwin.operator_testing.cases.literals import parse_literal
from asctwin.operator_testing.definition import Call, Definition, Operand, Parameter, Tensor
from asctwin.operator_testing.dtypes import BY_CODE, find_dtype

# A cell is consulted once per tensor, and a list can have hundreds.
_parsed = lru_cache(maxsize=64)(parse_literal)


@dataclass(frozen=True)
class Case:
    """Cells are parsed on use, so that a malformed one fails its own case alone."""

    name: str
    place: str  # FILE:ROW, or empty for a case from the command line
    cells: Mapping[str, str]
    defect: str = ""  # what is wrong with the row as a whole

    def value(self, column: str) -> Any:
        text = self.cells.get(column, "")
        try:
            return _parsed(text) if text else None
        except ValueError as error:
            raise ValueError(f"{column}: {error}") from None

    def entry(self, column: str, index: int, member: int, depth: int = 0) -> Any:
        """One tensor's entry, which has `depth` levels itself. The last one given repeats."""
        value = self.value(column)
        for position in (index, member):
            if _depth(value) > depth:
                value = value[min(position, len(value) - 1)] if value else None
        return None if value in ((), []) and depth == 0 else value

    def skip_reason(self) -> str | None:
        if self.value("is_enabled") not in (None, True):
            return "is_enabled is false"
        series = self.value("soc_series") or ()
        names = [str(name).lower() for name in (series if _depth(series) else [series])]
        wanted = [name for name in names if not name.startswith("-")]
        is_excluded = any(name.startswith("-ascend950") for name in names)
        if is_excluded or (wanted and not any(name.startswith("ascend950") for name in wanted)):
            return "soc_series leaves out the Ascend 950"
        return None

    def attributes(self) -> dict[str, Any]:
        attributes = self.value("attributes") or {}
        if not isinstance(attributes, dict):
            raise ValueError(f"attributes: {attributes!r} is not a dict")
        return deepcopy(attributes)

    def call(self, definition: Definition) -> Call:
        """Its tensors have no data yet, and it has no outputs if they are to be inferred."""
        for column in ("manual_input_binaries", "manual_golden_binaries"):
            if self.value(column):
                raise ValueError(f"{column} is not supported")
        given = self.attributes()
        declared = {attribute.name for attribute in definition.attributes}
        # Lists and goldens spell an attribute whose name is reserved, such as nan, as nan_in__.
        given |= {name.removesuffix("_in__"): value for name, value in given.items()}
        inputs = self._operands("input", definition.inputs)
        for index, parameter in enumerate(definition.inputs):
            if given.get(parameter.name) is not None and len(inputs[index]) <= 1:
                shape = np.shape(given[parameter.name]) or (1,)
                (tensor,) = inputs[index] or (self._tensor("input", index, 0, shape),)
                # A list may leave such an input out of its dtypes, or repeat another's there.
                if parameter.type_codes and tensor.dtype.code not in parameter.type_codes:
                    tensor = replace(
                        tensor, dtype=BY_CODE.get(parameter.type_codes[0], tensor.dtype)
                    )
                inputs[index] = (tensor,)
        is_inferred = self.cells.get("output_shapes", "").strip("'\"") in ("", "ELEWISE")
        return Call(
            inputs,
            [] if is_inferred else self._operands("output", definition.outputs),
            definition.bind_attributes({n: v for n, v in given.items() if n in declared}),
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

    def _operands(self, side: str, parameters: Sequence[Parameter]) -> list[Operand]:
        column = f"{side}_shapes"
        shapes = self.value(column) or ()
        if _depth(shapes) == 0 or any(isinstance(shape, Real) for shape in shapes):
            raise ValueError(f"{column}: {shapes!r} is not a tuple of shapes, such as ((2, 3),)")
        if len(parameters) == 1 and parameters[0].is_list and _depth(shapes) == 2:
            shapes = (shapes,)
        if any(shape is not None for shape in shapes[len(parameters) :]):
            names = ", ".join(parameter.name for parameter in parameters)
            raise ValueError(f"{column} has {len(shapes)} entries, for the {side}s {names}")
        operands: list[Operand] = [()] * len(parameters)
        for index, shape in enumerate(shapes):
            if shape is not None:
                members = shape if _depth(shape) > 1 else [shape]
                operands[index] = tuple(self._tensor(side, index, *m) for m in enumerate(members))
        return operands

    def _tensor(self, side: str, index: int, member: int, shape: Any) -> Tensor:
        def entry(column: str, depth: int = 0) -> Any:
            return self.entry(f"{side}_{column}", index, member, depth)

        if entry("dtypes") is None:
            raise ValueError(f"{side}_dtypes gives {side} {index} no dtype")
        # Unlike dtypes and formats, original shapes do not repeat.
        origin = (
            entry("ori_shapes", 1) if index < _length(self.value(f"{side}_ori_shapes")) else None
        )
        return Tensor(
            find_dtype(entry("dtypes")),
            _shape(f"{side}_shapes", shape),
            str(entry("formats") or entry("ori_formats") or "ND"),
            None if origin is None else _shape(f"{side}_ori_shapes", origin),
            str(entry("ori_formats") or "") or None,
        )


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, tuple | list) else 0


def _length(value: Any) -> int:
    return len(value) if _depth(value) else 0


def _shape(column: str, shape: Any) -> tuple[int, ...]:
    if _depth(shape) != 1 or not all(type(n) is int and 0 <= n < 2**63 for n in shape):
        raise ValueError(f"{column}: {shape!r} is not a shape of whole numbers from 0")
    return tuple(shape)
