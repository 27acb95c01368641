"""Writes a call in the form that src/tiling/runner/request.cc reads."""

import struct
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from asctwin.operator_testing.definition import Call, Definition, Operand, Parameter

_MOST_DIMENSIONS = 25
_ELEMENT_DTYPES = {"bool": "?", "int": "i8", "float": "f4"}


def encode_request(definition: Definition, call: Call, cores: int, ub_bytes: int) -> bytes:
    items: list[int | bytes] = [
        *(cores, ub_bytes),
        *_operands(definition.inputs, call.inputs),
        *_operands(definition.outputs, call.outputs),
        len(definition.attributes),
    ]
    for attribute in definition.attributes:
        items.append(attribute.type.count("list_"))
        items += _attribute(attribute.type, call.attributes[attribute.name])
    return b"".join(
        struct.pack("q", len(item)) + item if isinstance(item, bytes) else struct.pack("q", item)
        for item in items
    )


def _operands(
    parameters: Sequence[Parameter], operands: Sequence[Operand]
) -> Iterator[int | bytes]:
    yield len(parameters)
    for parameter, operand in zip(parameters, operands, strict=True):
        yield len(operand)
        for tensor in operand:
            yield tensor.dtype.code
            yield tensor.format.encode()
            yield (tensor.origin_format or tensor.format).encode()
            origin = tensor.shape if tensor.origin_shape is None else tensor.origin_shape
            for shape in (tensor.shape, origin):
                if len(shape) > _MOST_DIMENSIONS:
                    raise ValueError(f"{parameter.name} has over {_MOST_DIMENSIONS} dimensions")
                yield from (len(shape), *shape)
            if parameter.host_reads_value and tensor.data is not None:
                yield from (1, tensor.data.tobytes())
            else:
                yield 0


def _attribute(kind: str, value: Any) -> Iterator[int | bytes]:
    inner = kind.removeprefix("list_")
    if inner != kind:
        yield len(value)
    if inner.startswith("list_"):
        for row in value:
            yield from _attribute(inner, row)
    elif kind == "str":
        yield value.encode()
    else:
        with np.errstate(over="ignore"):
            yield np.array(value, _ELEMENT_DTYPES[inner]).tobytes()
