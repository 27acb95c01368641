"""How to run one case again: as a command, and for an explored case as a row of a list."""

import csv
import io
from dataclasses import replace
from pathlib import Path

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.columns import NAME
from asctwin.operator_testing.settings import Settings


def repeat_lines(folder: Path, settings: Settings, case: Case) -> list[str]:
    if not settings.input:
        settings = replace(settings, case=[case.listed_name] if case.listed_name else None)
    if case.origin is None:
        return [f"repeat with: {settings.command(folder)}"]
    listed = case.origin.cells
    changes = [f"{c}={cell}" for c, cell in case.cells.items() if cell != listed.get(c, "")]
    command = replace(settings, set=[*(settings.set or ()), *changes]).command(folder)
    return [f"repeat with: {command}", f"or add this row to a list:\n{_as_list(case)}"]


def _as_list(case: Case) -> str:
    """With its header. The columns are in the order of the list that it came from."""
    cells = case.cells if NAME in (case.origin or case).cells else {NAME: "", **case.cells}
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([cells.keys(), cells.values()])
    return text.getvalue().rstrip("\n")
