"""The cases that differ from a given one only in their extents.

Equal extents stay equal, so the unknowns are the distinct values among them. An extent of 1 stays,
since it may be broadcast.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import Any, TypeAlias

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.columns import NAME, OTHER_PLATFORMS, SHAPES
from asctwin.operator_testing.cases.inputs import value_range
from asctwin.operator_testing.definition import Call, Definition, Operand, Parameter, Tensor
from asctwin.operator_testing.dtypes import Dtype
from asctwin.operators import Platform

Sizes: TypeAlias = Mapping[int, int]  # from an extent of the origin to the new one

_HOLDS_EXTENTS = re.compile(r"shape|(^|_)(size|sizes|num|depth|len|length)(_|$)")
_NOT_EXTENTS = re.compile(r"kernel|block|group|window|pool")
_INDEX_DTYPES = ("int32", "int64", "uint32", "uint64")
_LARGEST_RATIO = 4  # between two extents that belong together, as in a GLU
# With larger values, the order of a sum would decide whether it overflows.
_LARGEST_VALUE, _TAME_VALUE = 1000, 2


@dataclass(frozen=True, eq=False)
class Family:
    definition: Definition
    origin: Case
    call: Call  # the origin's. It has no outputs if they are inferred

    @cached_property
    def tensors(self) -> list[Tensor]:
        """The inputs whose shapes may change."""
        pairs = zip(self.definition.inputs, self.call.inputs, strict=True)
        return [tensor for p, operand in pairs if not self._is_fixed(p) for tensor in operand]

    @cached_property
    def extents(self) -> list[int]:
        """Those that can be chosen freely."""
        if any(t.origin_shape not in (None, t.shape) for t in self.call.tensors()):
            return []  # a fractal format, whose extents follow from others
        found = dict.fromkeys(n for tensor in self.tensors for n in tensor.shape if n > 1)
        return [extent for extent in found if extent not in self._multiples]

    @cached_property
    def dtypes(self) -> tuple[Dtype | None, ...]:
        return tuple(operand[0].dtype if operand else None for operand in self.call.inputs)

    def extents_that_can_be_empty(self) -> list[int]:
        """No index may be left, since it could not be in range."""
        indices = [tensor for tensor in self.tensors if tensor.dtype.name in _INDEX_DTYPES]
        return [n for n in self.extents if all(n in tensor.shape for tensor in indices)]

    def nbytes(self, sizes: Sizes) -> int:
        return sum(tensor.dtype.nbytes(self._shape(tensor, sizes)) for tensor in self.tensors)

    def elements_beside(self, extent: int, sizes: Sizes) -> int:
        """How many elements of its largest tensor each step along that extent holds."""
        shapes = (self._shape(tensor, {**sizes, extent: 1}) for tensor in self.tensors)
        holders = (s for s, t in zip(shapes, self.tensors, strict=True) if extent in t.shape)
        return max(map(math.prod, holders)) or 1

    def case(self, name: str, sizes: Sizes, platforms: Sequence[Platform]) -> Case:
        """Its outputs are still to be inferred, or to be given by `with_outputs`."""
        inputs = [
            operand if self._is_fixed(parameter) else self._resized(operand, sizes)
            for parameter, operand in zip(self.definition.inputs, self.call.inputs, strict=True)
        ]
        cells = {
            NAME: name,
            SHAPES: _shapes_cell(self.definition.inputs, inputs),
            OTHER_PLATFORMS: repr(tuple(map(tuple, platforms))) if platforms else "",
            **self._attributes_cell(sizes),
            **self._ranges_cell(sizes),
        }
        outdated = ("output_shapes", "input_ori_shapes", "output_ori_shapes", "input_strides")
        cells |= {column: "" for column in outdated if column in self.origin.cells}
        if not platforms and OTHER_PLATFORMS not in self.origin.cells:
            del cells[OTHER_PLATFORMS]
        return replace(self.origin.with_cells(cells), origin=self.origin.origin or self.origin)

    def with_outputs(self, case: Case, outputs: Sequence[Operand]) -> Case:
        parameters = self.definition.outputs
        if self.call.outputs:  # the origin may omit some
            outputs = [
                new if old else () for old, new in zip(self.call.outputs, outputs, strict=True)
            ]
        cells = {"output_shapes": _shapes_cell(parameters, outputs)}
        if not case.cells.get("output_dtypes"):
            cells["output_dtypes"] = repr(tuple(o[0].dtype.name if o else None for o in outputs))
        return case.with_cells(cells)

    def outputs_by_analogy(self, sizes: Sizes) -> list[Operand] | None:
        """For an operator that infers none. None if an extent may depend on one that changed."""
        known = {1, *(extent for tensor in self.tensors for extent in tensor.shape)}
        changed = {old for old, new in self._with_multiples(sizes).items() if old != new}
        for tensor in (tensor for operand in self.call.outputs for tensor in operand):
            if not known.issuperset(tensor.shape) and not changed.issubset(tensor.shape):
                return None
        return [self._resized(operand, sizes) for operand in self.call.outputs] or None

    def _is_fixed(self, parameter: Parameter) -> bool:
        given = self.origin.attributes_for(self.definition)
        return parameter.host_reads_value or given.get(parameter.name) is not None

    @cached_property
    def _attributes(self) -> dict[str, Any]:
        return self.origin.attributes()

    @cached_property
    def _multiples(self) -> dict[int, int]:
        """Each extent that is a small multiple of another, where two shapes differ in no more."""
        multiples: dict[int, int] = {}
        for first, second in permutations({tensor.shape for tensor in self.tensors}, 2):
            pairs = [(a, b) for a, b in zip(first, second, strict=False) if a != b]
            if len(first) == len(second) and len(pairs) == 1:
                ((large, small),) = pairs
                if 1 < small < large <= _LARGEST_RATIO * small and large % small == 0:
                    multiples[large] = min(small, multiples.get(large, small))
        return {large: small for large, small in multiples.items() if small not in multiples}

    def _with_multiples(self, sizes: Sizes) -> Sizes:
        pairs = self._multiples.items()
        return {**sizes, **{large: large // s * sizes.get(s, s) for large, s in pairs}}

    def _shape(self, tensor: Tensor, sizes: Sizes) -> tuple[int, ...]:
        sizes = self._with_multiples(sizes)
        return tuple(sizes.get(extent, extent) for extent in tensor.shape)

    def _resized(self, operand: Operand, sizes: Sizes) -> Operand:
        return tuple(replace(tensor, shape=self._shape(tensor, sizes)) for tensor in operand)

    def _attributes_cell(self, sizes: Sizes) -> dict[str, str]:
        """An attribute such as `normalized_shape` follows the extents that it repeats."""
        sizes = self._with_multiples(sizes)

        def follow(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return type(value)(map(follow, value))
            return sizes.get(value, value) if type(value) is int else value

        attributes = {
            name: follow(value)
            if _HOLDS_EXTENTS.search(name) and not _NOT_EXTENTS.search(name)
            else value
            for name, value in self._attributes.items()
        }
        return (
            {} if repr(attributes) == repr(self._attributes) else {"attributes": repr(attributes)}
        )

    def _ranges_cell(self, sizes: Sizes) -> dict[str, str]:
        old, new = [], []
        for index, operand in enumerate(self.call.inputs):
            ranges = [tuple(value_range(self.origin, index, m)) for m in range(len(operand) or 1)]
            fitted = [self._range(*pair, sizes) for pair in zip(operand, ranges, strict=False)]
            old.append(ranges)
            new.append(fitted or ranges)
        entries = tuple(ranges[0] if len(set(ranges)) == 1 else tuple(ranges) for ranges in new)
        return {} if repr(new) == repr(old) else {"input_data_ranges": repr(entries)}

    def _range(self, tensor: Tensor, values: tuple[Any, ...], sizes: Sizes) -> tuple[Any, ...]:
        low, high, *required = values
        if tensor.dtype.name in _INDEX_DTYPES:
            most = min(self._index_limits(high, sizes), default=high)
            return values if most >= high else (min(max(low, -most - 1), most), most)
        if tensor.dtype.is_integer or all(abs(value) <= _LARGEST_VALUE for value in values):
            return values
        tame = [value for value in required if abs(value) <= _LARGEST_VALUE]
        if abs(low) <= _LARGEST_VALUE and abs(high) <= _LARGEST_VALUE:
            return (low, high, *tame)
        if 0 <= low < math.inf:  # a logarithm's or a divisor's, say
            return (min(low, 1), _TAME_VALUE, *tame)
        return (-_TAME_VALUE, _TAME_VALUE, *tame)

    def _index_limits(self, high: float, sizes: Sizes) -> Iterator[int]:
        """Integers that were all below an extent may be indices, and so stay below it."""
        yield from (new - 1 for old, new in self._with_multiples(sizes).items() if high < old)


def _shapes_cell(parameters: Sequence[Parameter], operands: Sequence[Operand]) -> str:
    shapes = (
        None if not tensors else tuple(t.shape for t in tensors) if p.is_list else tensors[0].shape
        for p, tensors in zip(parameters, operands, strict=True)
    )
    return repr(tuple(shapes))
