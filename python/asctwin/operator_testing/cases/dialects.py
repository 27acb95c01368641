"""Lists with other columns than ours: the older `stc_inputs` ones, and those of aclnn calls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from asctwin.operator_testing.cases.case import Case, EntryArgument
from asctwin.operator_testing.cases.columns import SHAPES
from asctwin.operator_testing.cases.literals import nests, parse_shapes, parse_words, shortened

ENTRY_SHAPES = "tensor_view_shapes"
RENAMED = {
    "stc_inputs": SHAPES,
    "stc_ori_inputs": "input_ori_shapes",
    "stc_input_dtypes": "input_dtypes",
    "stc_input_formats": "input_formats",
    "stc_input_ori_formats": "input_ori_formats",
    "stc_input_as_list_distribution": "input_as_list_distribution",
    "stc_outputs": "output_shapes",
    "stc_ori_outputs": "output_ori_shapes",
    "manual_input_data_binaries": "manual_input_binaries",
    "manual_output_data_binaries": "manual_golden_binaries",
}
_ATTRIBUTES = ("other_compilation_params", "other_runtime_params", "attributes")
_PER_INPUT = (
    *(SHAPES, "input_ori_shapes", "input_dtypes", "input_formats", "input_ori_formats"),
    "input_data_ranges",
)
_OLDER = {*_ATTRIBUTES, "const_input_indexes", "input_as_list_distribution", "stc_op_name"}
_OLDER |= {"dump_input_data_name", "dump_output_data_name"}
_OF_ENTRIES = {ENTRY_SHAPES, "tensor_view_strides", "tensor_dtypes", "output_tensor_indexes"}
# A view's storage follows from its strides, and a scalar gets its parameter's dtype.
_OF_ENTRIES |= {"api_name", "tensor_storage_shapes", "tensor_view_offsets", "scalar_dtypes"}


def is_dialects_column(name: str) -> bool:
    """Those that start with dyn_ say the same again, with unknown extents."""
    return name in _OLDER or name in _OF_ENTRIES or name.startswith("dyn_")


def translated(case: Case) -> Case:
    try:
        return _entry_call(case) if SHAPES not in case.cells else _from_older_columns(case)
    except ValueError as error:
        return replace(case, defect=str(error))


def _cell(case: Case, column: str, kinds: tuple[type, ...] = (tuple, list)) -> Any:
    text = case.cells.get(column, "")
    try:
        value = (parse_shapes if "shapes" in column else parse_words)(text) if text else None
    except ValueError as error:
        raise ValueError(f"{column}: {error}") from None
    if value is not None and not isinstance(value, kinds):
        raise ValueError(f"{column}: {shortened(text)!r} is not a {kinds[0].__name__}")
    return value or kinds[0]()


def _counts(case: Case, column: str, most: int) -> list[int]:
    numbers = list(_cell(case, column))
    if not all(type(number) is int and 0 <= number <= most for number in numbers):
        raise ValueError(f"{column}: {shortened(repr(numbers))} are not numbers from 0 to {most}")
    return numbers


def _repeating(entries: Sequence[Any], count: int) -> list[Any]:
    return [entries[min(index, len(entries) - 1)] for index in range(count)]


def _from_older_columns(case: Case) -> Case:
    if any(case.cells.get(column) for column in _ATTRIBUTES[:-1]):
        merged = {k: v for column in _ATTRIBUTES for k, v in _cell(case, column, (dict,)).items()}
        case = case.with_cells({"attributes": repr(merged)})
    if case.cells.get("dyn_input_dtypes") and case.cells.get("const_input_indexes"):
        case = _with_constant_inputs(case)
    if case.cells.get("input_as_list_distribution"):
        case = _with_lists(case)
    return case


def _with_constant_inputs(case: Case) -> Case:
    """`stc_inputs` leaves them out, and only the dyn_ columns have their dtypes."""
    shapes, dtypes = list(_cell(case, SHAPES)), _cell(case, "dyn_input_dtypes")
    if len(shapes) >= len(_cell(case, "dyn_inputs")):
        return case
    origins = list(_cell(case, "input_ori_shapes"))
    for index in sorted(_counts(case, "const_input_indexes", len(_cell(case, "dyn_inputs")))):
        shapes.insert(index, None)
        origins.insert(index, None)
    cells = {SHAPES: shapes, "input_ori_shapes": origins, "input_dtypes": dtypes}
    return case.with_cells({column: repr(tuple(value)) for column, value in cells.items()})


def _with_lists(case: Case) -> Case:
    """Each count says how many of the tensors form the next input's list, with 0 for no list."""
    shapes = _cell(case, SHAPES)
    if nests(shapes, 2):
        return case
    counts = _counts(case, "input_as_list_distribution", len(shapes))
    cells = {}
    for column in _PER_INPUT:
        if entries := _cell(case, column):
            left = _repeating(entries, len(shapes))
            groups: list[Any] = []
            for count in counts:
                groups += [tuple(left[:count])] if count else left[:1]
                left = left[max(count, 1) :]
            cells[column] = repr((*groups, *left))
    return case.with_cells(cells)


def _entry_call(case: Case) -> Case:
    shapes = _cell(case, ENTRY_SHAPES)
    outputs = _counts(case, "output_tensor_indexes", len(shapes))
    in_place = _counts(case, "output_inplace_indexes", len(shapes))
    dtypes = _repeating(_cell(case, "tensor_dtypes") or [None], len(shapes))
    ranges = _repeating(_cell(case, "input_data_ranges") or [None], len(shapes))
    strides = dict(enumerate(_cell(case, "tensor_view_strides")))
    arguments = [
        EntryArgument("", None, True, dtypes[index], shape, ranges[index], strides.get(index))
        for index, shape in enumerate(shapes)
        if index in in_place or index not in outputs
    ]
    arguments += [EntryArgument(str(n), v) for n, v in _cell(case, "attributes", (dict,)).items()]
    cells = {c: text for c, text in case.cells.items() if c not in ("attributes", *_PER_INPUT)}
    return replace(case, cells=cells, is_borrowed=True, entry_arguments=arguments)
