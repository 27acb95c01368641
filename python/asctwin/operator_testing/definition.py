"""An operator's definition, and the description of one call of it."""

import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from asctwin._arrays import Array
from asctwin.operator_testing.dtypes import BY_CODE, Dtype

MOST_DIMENSIONS = 25  # that a gert::Shape holds


@dataclass(frozen=True)
class Parameter:
    name: str
    is_optional: bool
    is_list: bool
    type_codes: list[int]
    types_are_free: bool
    type_follows: str
    shape_follows: str
    host_reads_value: bool
    kernel_sets_shape: bool
    initial_value: float | None
    # The rest shapes its generated aclnn entry. See OpParamDef in op_host/op_def.h.
    format_codes: Sequence[int] = ()
    formats_are_free: bool = False
    strides: str = ""
    form: str = ""
    converted_to: int | None = None
    converted_like: str = ""
    version: int = 0


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str  # bool, int, float or str, after a `list_` for each level of nesting
    is_optional: bool
    default: object
    version: int = 0

    def convert(self, value: object) -> object:
        try:
            return _converted(value, self.type)
        except (TypeError, OverflowError):
            wanted = self.type.replace("list_", "list of ")
            raise TypeError(f"attribute {self.name} is {value!r}; expected {wanted}") from None


def _converted(value: Any, kind: str) -> object:
    if kind.startswith("list_"):
        items = [value] if isinstance(value, numbers.Real) else value
        return [_converted(item, kind.removeprefix("list_")) for item in items]
    if kind == "str" and isinstance(value, str):
        return value
    if kind == "float" and isinstance(value, numbers.Real):
        return float(value)
    if kind == "bool" and value in (False, True):
        return bool(value)
    if kind == "int" and isinstance(value, numbers.Real) and value % 1 == 0:
        return int(np.int64(value))  # type: ignore[arg-type]
    raise TypeError


@dataclass(frozen=True)
class Tensor:
    """One input or output. `data` is in the device's layout."""

    dtype: Dtype
    shape: tuple[int, ...]
    format: str = "ND"
    origin_shape: tuple[int, ...] | None = None
    origin_format: str | None = None
    data: Array | None = field(default=None, compare=False)
    strides: tuple[int, ...] | None = None  # of a view, in elements. Its `data` is still dense

    @property
    def nbytes(self) -> int:
        return self.dtype.nbytes(self.shape)

    @property
    def storage_shape(self) -> tuple[int, ...]:
        """A view's storage is flat, from its first element to its last."""
        if self.strides is None or 0 in self.shape:
            return self.shape
        return (1 + sum((n - 1) * step for n, step in zip(self.shape, self.strides, strict=True)),)


# The tensors of one parameter: none if it is omitted, and any number if it is a list.
Operand: TypeAlias = tuple[Tensor, ...]


@dataclass(frozen=True)
class Call:
    inputs: Sequence[Operand]
    outputs: Sequence[Operand]
    attributes: Mapping[str, object]
    is_deterministic: bool = False

    def tensors(self) -> list[Tensor]:
        return [tensor for operand in (*self.inputs, *self.outputs) for tensor in operand]

    @property
    def has_work(self) -> bool:
        """False if it has outputs and all are empty. The toolkit then launches no kernel."""
        outputs = [tensor for operand in self.outputs for tensor in operand]
        return not outputs or any(tensor.nbytes for tensor in outputs)

    @property
    def nbytes(self) -> int:
        return sum(tensor.dtype.nbytes(tensor.storage_shape) for tensor in self.tensors())


@dataclass(frozen=True)
class TilingField:
    name: str
    type: "str | TilingStruct"  # a C++ type's name, or a nested struct
    count: int  # of an array, or else 0


@dataclass(frozen=True)
class TilingStruct:
    """One that BEGIN_TILING_DATA_DEF declares."""

    name: str
    fields: list[TilingField]


@dataclass(frozen=True)
class Definition:
    type: str
    inputs: list[Parameter]
    outputs: list[Parameter]
    attributes: list[Attribute]
    tiling_structs: dict[str, TilingStruct]  # by "Op", or by "Op_KEY" for one tiling key

    def bind_attributes(self, given: Mapping[str, object]) -> dict[str, object]:
        """Every attribute's value, in order. None stands for the default."""
        names = [attribute.name for attribute in self.attributes]
        if unknown := [name for name in given if name not in names]:
            has = ", ".join(names) or "none"
            raise TypeError(f"{self.type} has no attribute {unknown[0]!r}; it has {has}")
        values = {}
        for attribute in self.attributes:
            value = given.get(attribute.name)
            value = attribute.default if value is None else value
            if value is None:
                if not attribute.is_optional:
                    raise TypeError(f"{self.type} needs the attribute {attribute.name}")
                value = [] if "list" in attribute.type else "" if attribute.type == "str" else 0
            values[attribute.name] = attribute.convert(value)
        return values

    def complete_dtypes(self, known: Mapping[str, Dtype]) -> dict[str, Dtype]:
        """Adds the other parameters' dtypes, from the listed combination that agrees the most."""
        parameters = [*self.inputs, *self.outputs]
        bound = [p for p in parameters if p.name in known and not p.types_are_free]
        row = max(
            range(max((len(p.type_codes) for p in parameters), default=0) or 1),
            key=lambda i: sum(p.type_codes[i : i + 1] == [known[p.name].code] for p in bound),
        )
        dtypes = dict(known)
        for parameter in parameters:
            codes = parameter.type_codes[0 if parameter.types_are_free else row :]
            dtype = dtypes.get(parameter.type_follows) or BY_CODE.get(codes[0] if codes else -1)
            if dtype is not None:
                dtypes.setdefault(parameter.name, dtype)
        return dtypes

    def dtypes_of(self, call: Call) -> dict[str, Dtype]:
        sides = ((self.outputs, call.outputs), (self.inputs, call.inputs))
        pairs = [pair for side in sides for pair in zip(*side, strict=False)]
        return self.complete_dtypes({p.name: operand[0].dtype for p, operand in pairs if operand})

    def require_operands(self, call: Call) -> None:
        for parameters, operands in ((self.inputs, call.inputs), (self.outputs, call.outputs)):
            for parameter, operand in zip(parameters, operands, strict=False):
                if not operand and not (parameter.is_optional or parameter.is_list):
                    raise ValueError(f"{self.type} needs {parameter.name}")
                if len(operand) > 1 and not parameter.is_list:
                    raise ValueError(f"{self.type}: {parameter.name} is one tensor, not a list")
        if complaint := self.unlisted_dtype(call):
            raise ValueError(complaint)

    def unlisted_dtype(self, call: Call) -> str | None:
        for parameter, operand in zip(self.inputs, call.inputs, strict=True):
            for tensor in operand:
                if parameter.type_codes and tensor.dtype.code not in parameter.type_codes:
                    codes = [
                        code for code in dict.fromkeys(parameter.type_codes) if code in BY_CODE
                    ]
                    return (
                        f"{self.type} supports no call with {parameter.name} {tensor.dtype.name}; "
                        f"it lists {', '.join(BY_CODE[code].name for code in codes)}"
                    )
        return None
