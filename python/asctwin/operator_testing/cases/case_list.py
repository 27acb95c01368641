"""Reads a CSV file of cases, as it was typed or as a spreadsheet saved it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.columns import (
    NAME,
    PARSERS,
    SHAPES,
    WITHOUT_EFFECT,
    misspelt_name,
)
from asctwin.operator_testing.cases.dialects import (
    ENTRY_SHAPES,
    RENAMED,
    is_dialects_column,
    translated,
)
from asctwin.operator_testing.cases.literals import shortened

LARGEST_LIST_BYTES = 32 << 20
MOST_LINES = 100_000
MOST_LINES_IN_A_ROW = 200
MOST_COLUMNS = 1 << 14  # as in a spreadsheet

_NAMES_SHAPES = re.compile(f"{SHAPES}|stc_inputs|{ENTRY_SHAPES}")
_DELIMITERS = ",;\t|"
_DECIMAL_COMMA = re.compile(r"\d+,\d+(?:[eE][-+]?\d+)?")
_NUMBERED_NAME = re.compile(r"#\d")
_OPEN_QUOTE = "a quote is not closed"


@dataclass(frozen=True)
class CaseList:
    cases: list[Case]
    ignored_columns: list[str]


@dataclass(frozen=True)
class _Row:
    line: int  # counted from 1
    cells: list[str]
    has_open_quote: bool


def read_case_list(path: Path, encoding: str = "utf-8") -> CaseList:
    lines = _read_lines(path, encoding)
    csv.field_size_limit(LARGEST_LIST_BYTES)
    header_line, delimiter, columns = _find_header(path, lines)
    ignored = _unknown_columns(f"{path}:{header_line}", columns)
    rows = _rows(lines, header_line, delimiter)
    return CaseList([case for row in rows if (case := _case(columns, row, path))], ignored)


def choose_cases(
    cases: Sequence[Case], patterns: Sequence[str], *, each_must_match: bool = True
) -> list[Case]:
    """In the order of the patterns, each case once. An exact name is not read as a pattern."""
    by_name: dict[str, list[int]] = {}
    for index, case in enumerate(cases):
        by_name.setdefault(case.name, []).append(index)
    chosen: dict[int, None] = {}
    for pattern in patterns:
        matches = by_name.get(pattern) or [
            index for index, case in enumerate(cases) if fnmatchcase(case.name, pattern)
        ]
        if not matches and each_must_match:
            raise ValueError(f"no case is named {pattern!r}; the first is {cases[0].name!r}")
        chosen |= dict.fromkeys(matches)
    return [cases[index] for index in chosen]


def read_list_text(path: Path, encoding: str) -> str:
    with path.open("rb") as file:
        data = file.read(LARGEST_LIST_BYTES + 1)
    if len(data) > LARGEST_LIST_BYTES:
        raise ValueError(
            f"{path} is larger than a case list may be, {LARGEST_LIST_BYTES >> 20} MiB"
        )
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise ValueError(f"--encoding: no text encoding is named {encoding!r}") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ValueError(
            f"{path}:{line}: this is not {encoding.upper()}; save it as UTF-8, or name its "
            "encoding, as in --encoding gbk, cp1252 or utf-16"
        ) from None


def _read_lines(path: Path, encoding: str) -> list[str]:
    lines = io.StringIO(read_list_text(path, encoding), newline=None).readlines()
    if len(lines) > MOST_LINES:
        raise ValueError(f"{path} has {len(lines):,} lines, and the limit is {MOST_LINES:,}")
    return lines


def _column_name(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip().lower())
    return RENAMED.get(name, name)


def _split(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _find_header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """Titles may stand above it."""
    for number, line in enumerate(lines, 1):
        for delimiter in _DELIMITERS if _NAMES_SHAPES.search(_column_name(line)) else "":
            cells = _split(line, delimiter)
            columns = list(map(_column_name, cells))
            if {SHAPES, ENTRY_SHAPES} & {*columns} and len(columns) > 1:
                if cells[-1].endswith("\n"):
                    raise ValueError(f"{path}:{number}: {_OPEN_QUOTE}")
                return number, delimiter, columns
    raise ValueError(
        f"{path}: no header row has an {SHAPES} column; expected CSV, in UTF-8 or in --encoding"
    )


def _unknown_columns(place: str, columns: list[str]) -> list[str]:
    """They may be the author's own, unless they are nearly the name of one that is missing."""
    if len(columns) > MOST_COLUMNS:
        raise ValueError(f"{place}: {len(columns):,} columns, and the limit is {MOST_COLUMNS:,}")
    counts = Counter(filter(None, columns))
    if twice := [name for name, count in counts.items() if count > 1]:
        raise ValueError(f"{place}: there are two columns named {shortened(twice[0])}")
    known = {*PARSERS, *WITHOUT_EFFECT, *filter(is_dialects_column, counts)}
    unknown = [shortened(name) for name in counts if name not in known]
    for name in unknown:
        if meant := misspelt_name(name, PARSERS.keys() - counts.keys()):
            raise ValueError(f"{place}: no column is named {name!r}; did you mean {meant}?")
    return unknown


def _rows(lines: list[str], start: int, delimiter: str) -> Iterator[_Row]:
    """A quoted cell may hold line breaks, but only in well-formed CSV.

    Otherwise its quote was left open, and the following lines are rows of their own.
    """
    while start < len(lines):
        cells, length = _split(lines[start].removesuffix("\n") + "\n", delimiter), 1
        is_open = bool(cells) and cells[-1].endswith("\n")
        if is_open:
            following = lines[start : start + MOST_LINES_IN_A_ROW]
            reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
            with suppress(csv.Error):
                cells, length, is_open = next(reader), reader.line_num, False
        yield _Row(start + 1, [cell.strip() for cell in cells], is_open)
        start += length


def _case(columns: list[str], row: _Row, path: Path) -> Case | None:
    """None for an empty row, a repeated header or a comment."""
    if not any(row.cells) or list(map(_column_name, row.cells)) == columns:
        return None
    cells = dict(zip(columns, row.cells, strict=False))
    name, place = cells.get(NAME) or f"row_{row.line}", f"{path}:{row.line}"
    shapes_column = ENTRY_SHAPES if SHAPES not in columns else SHAPES
    if row.cells[0].startswith("#"):
        if not cells.get(shapes_column, "").startswith(("(", "[")):
            return None
        if not _NUMBERED_NAME.match(row.cells[0]):
            return Case(name, place, cells, is_commented_out=True)
    if _DECIMAL_COMMA.fullmatch(cells.get("absolute_precision", "")):
        cells["absolute_precision"] = cells["absolute_precision"].replace(",", ".")
    defect = ""
    if row.has_open_quote:
        name, defect = shortened(name), _OPEN_QUOTE
    elif any(row.cells[len(columns) :]):
        defect = (
            f"{len(row.cells)} cells under {len(columns)} columns; "
            "put both quotes around a cell that has commas"
        )
    elif not cells.get(shapes_column):
        defect = f"{shapes_column} is empty"
    case = Case(name, place, cells, defect)
    return case if defect else translated(case)
