"""Reads ATK's lists: JSON, with an aclnn entry's arguments for each case."""

import json
import math
from numbers import Real
from pathlib import Path
from typing import Any

from asctwin.operator_testing.cases.case import Case, EntryArgument
from asctwin.operator_testing.cases.case_list import read_list_text
from asctwin.operator_testing.cases.literals import parse_literal

_DTYPES = {"bf16": "bfloat16", "float": "float32", "double": "float64", "int": "int64"}
_AS_TUPLE = str.maketrans("[]", "()")  # an interval may be half open, as in "[-5, 0)"
_ONLY_FOR_THE_HARNESS = "non_param"


def read_atk_list(path: Path, encoding: str = "utf-8") -> list[Case]:
    try:
        records = json.loads(read_list_text(path, encoding))
    except json.JSONDecodeError as error:
        raise ValueError(f"{path}:{error.lineno}: this is not JSON: {error.msg}") from None
    except RecursionError:
        raise ValueError(f"{path} nests too deeply") from None
    if not isinstance(records, list) or not all(isinstance(r, dict) for r in records):
        raise ValueError(f"{path} is not one of ATK's lists, which have an object for each case")
    return [_case(path, number, record) for number, record in enumerate(records)]


def _case(path: Path, number: int, record: dict[str, Any]) -> Case:
    name = f"{path.stem.removeprefix('atk_')}_{record.get('id', number)}"
    if record.get("expected_error_msg"):
        return Case(name, str(path), {"is_enabled": "False"})
    try:
        items = [item for item in record["inputs"] if item and not _is_for_the_harness(item)]
        arguments = list(map(_argument, items))
    except (KeyError, TypeError, ValueError, IndexError, AttributeError, OverflowError) as error:
        return Case(name, str(path), {}, f"{name} is malformed: {type(error).__name__}: {error}")
    return Case(name, str(path), {}, is_borrowed=True, entry_arguments=arguments)


def _is_for_the_harness(item: Any) -> bool:
    return isinstance(item, dict) and item["dtype"] == _ONLY_FOR_THE_HARNESS


def _argument(item: Any) -> EntryArgument:
    if isinstance(item, list):
        members = list(map(_argument, item))
        names, given, are_tensors, dtypes, shapes, ranges, _ = zip(*members, strict=True)
        if are_tensors[0]:
            return EntryArgument(names[0], None, True, dtypes, shapes, ranges)
        return EntryArgument(names[0], None if None in given else list(given))
    name, values = str(item.get("name") or ""), _values(item)
    if not item["type"].startswith("tensor"):
        return EntryArgument(name, _typical(values))
    dtype = _DTYPES.get(item["dtype"], item["dtype"])
    if item["shape"] is None or values == [None]:
        return EntryArgument(name, None, True, dtype)
    numbers = [value for value in values if isinstance(value, Real)]
    bounds = (min(numbers), max(numbers)) if numbers else None
    return EntryArgument(name, None, True, dtype, tuple(item["shape"]), bounds)


def _values(item: dict[str, Any]) -> list[Any]:
    """One value, or the bounds of a range. A normal distribution gives the range of its mean."""
    given = item["range_values"]
    given = given["mean"] if isinstance(given, dict) else given
    values = given if isinstance(given, list) else [given]
    values = [None if value in ("null", "default") else value for value in values]
    if item["dtype"] not in ("string", "str", "torch_dtype"):
        texts = (v.translate(_AS_TUPLE) if isinstance(v, str) else v for v in values)
        values = [parse_literal(v) if isinstance(v, str) else v for v in texts]
    return list(values[0]) if values and isinstance(values[0], tuple | list) else values


def _typical(values: list[Any]) -> object:
    """The middle of a range."""
    if len(values) == 2 and all(type(v) in (int, float) and math.isfinite(v) for v in values):
        middle = sum(values) / 2
        return math.floor(middle) if all(type(v) is int for v in values) else middle
    return values[0] if values else None
