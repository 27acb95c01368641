"""A kernel template's arguments, as its ASCENDC_TPL_ macros list them, and their tiling keys."""

import ast
import itertools
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from asctwin.operator_testing.dtypes import BY_CODE, DTYPES

# What is not a constant that we can work out stays as C++ text.
Value: TypeAlias = int | str

_NAMED_VALUES = {"true": 1, "false": 0} | {f"C_DT_{d.toolkit_name}": d.code for d in DTYPES}
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.BitOr: operator.or_,
}
# By the values of ASCENDC_TPL_AIV_ONLY and its kin.
_KERNEL_TYPES: dict[Value, str] = {
    0: "KERNEL_TYPE_AIV_ONLY",
    1: "KERNEL_TYPE_AIC_ONLY",
    4: "KERNEL_TYPE_MIX_AIV_1_0",
    5: "KERNEL_TYPE_MIX_AIC_1_0",
    6: "KERNEL_TYPE_MIX_AIC_1_1",
    7: "KERNEL_TYPE_MIX_AIC_1_2",
}
_OPERAND = re.compile(r"ASCENDC_TPL_(IN|OUT)PUT")
_LIST_MODE = 1
_KEY_BITS = 64
MOST_VALUES = 1 << 16  # of one parameter
MOST_KEYS = 1 << 16  # that are listed; any key still builds


class Macro(NamedTuple):
    name: str  # without ASCENDC_TPL_
    arguments: list[str]


def constant(text: str) -> Value:
    def evaluate(node: Any) -> int:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](evaluate(node.left), evaluate(node.right))
        return _NAMED_VALUES[node.id] if isinstance(node, ast.Name) else operator.index(node.value)

    source = re.sub(r"\b(\d\w*?)[uUlL]+\b", r"\1", text.replace("'", ""))
    source = re.sub(r"\b0([0-7]+)\b", r"0o\1", source)
    try:
        return evaluate(ast.parse(source, mode="eval").body)
    except (
        SyntaxError,
        LookupError,
        AttributeError,
        TypeError,
        ValueError,
        RecursionError,
        MemoryError,
    ):
        return text


@dataclass(frozen=True)
class TemplateParameter:
    kind: str  # BOOL, UINT, DTYPE, DATATYPE, FORMAT or KERNEL_TYPE
    name: str
    bits: int
    values: list[Value]

    @classmethod
    def parse(cls, macro: Macro) -> "TemplateParameter":
        kind, _, role = macro.name.rpartition("_")
        name, *words = macro.arguments
        values = [constant(word) for word in words]
        if kind != "UINT":
            return cls(kind, name, 1 if kind == "BOOL" else 8, values)
        if len(values) < (3 if role == "DECL" else 2):
            raise ValueError(f"ASCENDC_TPL_{macro.name}({name}) gives no values")
        bits = _number(name, values.pop(0)) if role == "DECL" else 0
        if not 0 <= bits <= _KEY_BITS:
            raise ValueError(
                f"the template parameter {name} has {bits} bits; a key has {_KEY_BITS}"
            )
        mode, *rest = values
        return cls(kind, name, bits, rest if mode == _LIST_MODE else _with_ranges(name, rest))

    @cached_property
    def indices(self) -> dict[Value, int]:
        """Where each value first occurs."""
        return {value: index for index, value in reversed(list(enumerate(self.values)))}

    def spelling(self, value: Value) -> str:
        if self.kind == "DATATYPE" and isinstance(value, int):
            if value not in BY_CODE:
                raise ValueError(f"the template parameter {self.name} is {value}, no type's code")
            return BY_CODE[value].kernel_type
        return f"{value}ULL" if isinstance(value, int) and value >= 2**63 else str(value)


def _with_ranges(name: str, words: Sequence[Value]) -> list[Value]:
    """From a count of ranges, each one's first and last value, and then single values."""
    end = 1 + 2 * _number(name, words[0])
    if not 0 < end <= len(words):
        raise ValueError(f"the template parameter {name} lacks the bounds of {words[0]} ranges")
    bounds = [_number(name, value) for value in words[1:end]]
    pairs = list(zip(bounds[::2], bounds[1::2], strict=True))
    if sum(max(last - first + 1, 0) for first, last in pairs) > MOST_VALUES:
        raise ValueError(f"the template parameter {name} has over {MOST_VALUES:,} values")
    return [*(value for first, last in pairs for value in range(first, last + 1)), *words[end:]]


def _number(name: str, value: Value) -> int:
    if isinstance(value, str):
        raise ValueError(f"the template parameter {name} has `{value}` where it needs a literal")
    return value


@dataclass(frozen=True)
class Selection:
    parameters: list[TemplateParameter]
    tiling_struct: str | None
    kernel_type: Value | None = None

    @classmethod
    def parse(cls, macros: Sequence[Macro]) -> "Selection":
        settings = ("KERNEL_TYPE_SEL", "DETERMINISTIC_SEL", "TILING_STRUCT_SEL")
        return cls(
            [TemplateParameter.parse(macro) for macro in macros if macro.name not in settings],
            next((m.arguments[0] for m in macros if m.name == "TILING_STRUCT_SEL"), None),
            next((constant(m.arguments[0]) for m in macros if m.name == "KERNEL_TYPE_SEL"), None),
        )


@dataclass(frozen=True)
class Template:
    parameters: list[TemplateParameter]
    selections: list[Selection]

    def decode(self, key: int) -> list[Value]:
        """The inverse of GET_TPL_TILING_KEY."""
        values: list[Value] = []
        rest = key
        for parameter in self.parameters:
            rest, field = divmod(rest, 1 << parameter.bits)
            if parameter.kind == "UINT" and field >= len(parameter.values):
                raise ValueError(f"tiling key {key} gives {parameter.name} no declared value")
            values.append(parameter.values[field] if parameter.kind == "UINT" else field)
        if rest:
            raise ValueError(f"tiling key {key} has more bits than ASCENDC_TPL_ARGS_DECL")
        return values

    def keys(self, operand_codes: Mapping[str, int]) -> Iterator[int]:
        """Of every selection, in order. The mapping gives each ASCENDC_TPL_INPUT(i) its value."""
        return itertools.islice(self._all_keys(operand_codes), MOST_KEYS)

    def _all_keys(self, operand_codes: Mapping[str, int]) -> Iterator[int]:
        for selection in self.selections:
            choices, shift = [], 0
            for declared, chosen in zip(self.parameters, selection.parameters, strict=False):
                values = [operand_codes.get(str(v).replace(" ", ""), v) for v in chosen.values]
                if declared.kind == "UINT":
                    values = [declared.indices[v] for v in values if v in declared.indices]
                choices.append([value << shift for value in values if isinstance(value, int)])
                shift += declared.bits
            yield from map(sum, itertools.product(*choices))

    def is_selected(self, key: int) -> bool:
        """A selection with a value that is no literal may hold any key."""
        return self._selection_of(self.decode(key)) is not None or any(
            isinstance(value, str) and not _OPERAND.match(value)
            for selection in self.selections
            for parameter in selection.parameters
            for value in parameter.values
        )

    def tiling_struct(self, values: Sequence[Value]) -> str | None:
        selection = self._selection_of(values)
        return selection.tiling_struct if selection else None

    def kernel_type(self, values: Sequence[Value]) -> str | None:
        """Its KernelMetaType, if an argument or the selection gives one."""
        pairs = zip(self.parameters, values, strict=True)
        given = next((value for parameter, value in pairs if parameter.kind == "KERNEL_TYPE"), None)
        if given is None and (selection := self._selection_of(values)):
            given = selection.kernel_type
        return None if given is None else _KERNEL_TYPES.get(given)

    def _selection_of(self, values: Sequence[Value]) -> Selection | None:
        def allows(parameter: TemplateParameter, value: Value) -> bool:
            return value in parameter.values or any(
                _OPERAND.match(str(listed)) for listed in parameter.values
            )

        return next((s for s in self.selections if all(map(allows, s.parameters, values))), None)

    def describe(self, key: int, equals: str = "=") -> str:
        pairs = zip(self.parameters, self.decode(key), strict=True)
        return ", ".join(f"{p.name}{equals}{p.spelling(value)}" for p, value in pairs)
