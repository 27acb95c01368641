"""Reads the JSON replies of src/op_host/runner. Nothing beyond this module sees them untyped."""

import json
from dataclasses import dataclass
from typing import Any

from asctwin.operator_testing.definition import (
    Attribute,
    Definition,
    Parameter,
    TilingField,
    TilingStruct,
)
from asctwin.operator_testing.dtypes import BY_CODE, Dtype


@dataclass(frozen=True)
class InferredOutput:
    shape: tuple[int, ...] | None  # None if the operator has no shape inference
    dtype: Dtype | None  # None if it is no type of a kernel's


@dataclass(frozen=True)
class Tiling:
    key: int
    blocks: int
    data: bytes
    workspace_bytes: tuple[int, ...]
    dynamic_ub_bytes: int


def read_definition(reply: bytes) -> Definition:
    fields = json.loads(reply)
    return Definition(
        fields["type"],
        list(map(_parameter, fields["inputs"])),
        list(map(_parameter, fields["outputs"])),
        list(map(_attribute, fields["attributes"])),
        {owner: _struct(struct) for owner, struct in fields["tiling_structs"].items()},
    )


def read_inferred_outputs(reply: bytes) -> list[InferredOutput]:
    return [
        InferredOutput(
            None if output["shape"] is None else tuple(output["shape"]),
            BY_CODE.get(output["type_code"]),
        )
        for output in json.loads(reply)
    ]


def read_tiling(reply: bytes) -> Tiling:
    fields = json.loads(reply)
    return Tiling(
        fields["key"],
        fields["blocks"],
        bytes(fields["data"]),
        tuple(fields["workspace_bytes"]),
        fields["dynamic_ub_bytes"],
    )


def _parameter(fields: Any) -> Parameter:
    return Parameter(**fields | {"initial_value": _reals(fields["initial_value"])})


def _attribute(fields: Any) -> Attribute:
    default = _reals(fields["default"]) if fields["type"].endswith("float") else fields["default"]
    return Attribute(**fields | {"default": default})


def _reals(value: object) -> object:
    """They come as text, since JSON's numbers have no infinity or NaN."""
    if isinstance(value, list):
        return list(map(_reals, value))
    return float.fromhex(value) if isinstance(value, str) else value


def _struct(fields: Any) -> TilingStruct:
    return TilingStruct(fields["name"], list(map(_field, fields["fields"])))


def _field(fields: Any) -> TilingField:
    kind = fields["type"]
    return TilingField(
        fields["name"], kind if isinstance(kind, str) else _struct(kind), fields["count"]
    )
