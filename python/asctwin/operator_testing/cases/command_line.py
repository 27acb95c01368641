"""Makes a case from --input, --output, --attr and --range, and cells from --set."""

import re
from collections.abc import Sequence

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.columns import PARSERS, misspelt_name
from asctwin.operator_testing.cases.literals import parse_words, shortened
from asctwin.operator_testing.definition import Definition

_TENSOR = re.compile(r"(\w+):((?:\d+[x,])*\d+)?")


def command_line_case(
    definition: Definition,
    inputs: Sequence[str],
    outputs: Sequence[str],
    attributes: Sequence[str],
    value_range: str | None,
) -> Case:
    cells = {"attributes": repr(dict(_attribute(definition, text) for text in attributes))}
    for side, texts in (("input", inputs), ("output", outputs)):
        if texts:
            dtypes, shapes = zip(*(_tensor(side, text) for text in texts), strict=True)
            cells |= {f"{side}_dtypes": repr(dtypes), f"{side}_shapes": repr(shapes)}
    if value_range:
        cells["input_data_ranges"] = f"(({value_range},),)"
    return Case(" ".join(inputs), "", cells)


def given_cells(texts: Sequence[str]) -> dict[str, str]:
    """From each --set."""
    cells = {}
    for text in texts:
        column, equals, cell = text.partition("=")
        if not equals or column not in PARSERS:
            meant = misspelt_name(column, PARSERS) if equals else None
            hint = f"did you mean {meant}?" if meant else f"the columns are {', '.join(PARSERS)}"
            raise ValueError(f"--set is {shortened(text)!r}; expected COLUMN=CELL, and {hint}")
        cells[column] = cell.strip()
    return cells


def _tensor(side: str, text: str) -> tuple[str | None, tuple[int, ...] | None]:
    if text.lower() == "none":
        return None, None
    if not (match := _TENSOR.fullmatch(text)):
        raise ValueError(f"--{side} is {text!r}; expected DTYPE:SHAPE, as in float16:8x100")
    return match[1], tuple(map(int, re.findall(r"\d+", match[2] or "")))


def _attribute(definition: Definition, text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    types = {parameter.name: "tensor" for parameter in definition.inputs}
    types |= {attribute.name: attribute.type for attribute in definition.attributes}
    if not equals or name not in types:
        raise ValueError(f"--attr is {text!r}; expected NAME=VALUE, for one of {', '.join(types)}")
    return name, value if types[name] == "str" else parse_words(value)
