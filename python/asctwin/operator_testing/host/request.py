"""Writes a call as the JSON that src/op_host/runner/request.cc reads."""

import json
from collections.abc import Sequence

import numpy as np

from asctwin._arrays import Array
from asctwin.arch import Card
from asctwin.operator_testing.definition import (
    MOST_DIMENSIONS,
    Call,
    Definition,
    Operand,
    Parameter,
    Tensor,
)
from asctwin.operators import Platform

_WORD_BYTES = 8


def encode_choice(card: Card, op_type: str | None) -> bytes:
    return json.dumps(_choice(card, op_type)).encode()


def encode_request(definition: Definition, call: Call, card: Card, platform: Platform) -> bytes:
    request = {
        **_choice(card, definition.type),
        "cores": int(platform.cores),
        "ub_bytes": int(platform.ub_bytes),
        "deterministic": call.is_deterministic,
        "inputs": _operands(definition.inputs, call.inputs),
        "outputs": _operands(definition.outputs, call.outputs),
        "attributes": [
            {"type": attribute.type, "value": _with_reals_as_text(call.attributes[attribute.name])}
            for attribute in definition.attributes
        ],
    }
    return json.dumps(request, ensure_ascii=False).encode(errors="replace")


def _choice(card: Card, op_type: str | None) -> dict[str, object]:
    return {"npu_arch": card.generation.npu_arch, "part_index": card.part_index, "op": op_type}


def _operands(parameters: Sequence[Parameter], operands: Sequence[Operand]) -> list[list[object]]:
    pairs = zip(parameters, operands, strict=True)
    return [[_tensor(parameter, tensor) for tensor in operand] for parameter, operand in pairs]


def _tensor(parameter: Parameter, tensor: Tensor) -> object:
    origin_shape = tensor.shape if tensor.origin_shape is None else tensor.origin_shape
    if max(len(tensor.shape), len(origin_shape)) > MOST_DIMENSIONS:
        raise ValueError(f"{parameter.name} has over {MOST_DIMENSIONS} dimensions")
    data = tensor.data if parameter.host_reads_value else None
    return {
        "type_code": tensor.dtype.code,
        "format": tensor.format,
        "origin_format": tensor.origin_format or tensor.format,
        "shape": tensor.storage_shape,
        "strides": tensor.strides or (),
        "origin_shape": origin_shape,
        "data_words": None if data is None else _words(data),
    }


def _words(data: Array) -> object:
    return np.frombuffer(data.tobytes() + bytes(-data.nbytes % _WORD_BYTES), np.uint64).tolist()


def _with_reals_as_text(value: object) -> object:
    """JSON's numbers have no infinity or NaN."""
    if isinstance(value, list):
        return list(map(_with_reals_as_text, value))
    return value.hex() if isinstance(value, float) else value
