"""Reads a CSV file of cases, as it was typed or as a spreadsheet saved it."""

import csv
import io
import re
from pathlib import Path

from asctwin.operator_testing.cases.case import Case

_KEY_COLUMN = "input_shapes"
_DELIMITERS = ",;\t|"
_LONGEST_CELL = 1 << 24
_DECIMAL_COMMA = re.compile(r"\d+,\d+(?:[eE][-+]?\d+)?")


def read_cases(path: Path) -> list[Case]:
    lines = io.StringIO(path.read_text(encoding="utf-8-sig", errors="replace")).readlines()
    start, delimiter, columns = _find_header(path, lines)
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
    cases, row = [], start + 2
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            is_header = list(map(_column_name, cells)) == columns
            if any(cells) and not is_header and not cells[0].startswith("#"):
                cases.append(_case(columns, cells, path, row))
            row = start + 2 + reader.line_num
    except csv.Error as error:
        cases.append(Case(f"row_{row}", f"{path}:{row}", {}, str(error)))
    return cases


def _column_name(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """Titles may stand above it."""
    for index, line in enumerate(lines):
        for delimiter in _DELIMITERS if _KEY_COLUMN in _column_name(line) else "":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = list(map(_column_name, cells))
            if _KEY_COLUMN in columns and len(columns) > 1:
                if twice := [name for name in columns if name and columns.count(name) > 1]:
                    raise ValueError(f"{path}:{index + 1}: there are two columns named {twice[0]}")
                return index, delimiter, columns
    raise ValueError(f"{path}: no header row has an {_KEY_COLUMN} column; expected CSV in UTF-8")


def _case(columns: list[str], record: list[str], path: Path, row: int) -> Case:
    cells = dict(zip(columns, record, strict=False))
    if _DECIMAL_COMMA.fullmatch(cells.get("absolute_precision", "")):
        cells["absolute_precision"] = cells["absolute_precision"].replace(",", ".")
    defect = ""
    if any(record[len(columns) :]):
        defect = f"{len(record)} cells under {len(columns)} columns; quote a cell that has commas"
    elif not cells.get(_KEY_COLUMN):
        defect = f"{_KEY_COLUMN} is empty"
    return Case(cells.get("testcase_name") or f"row_{row}", f"{path}:{row}", cells, defect)
