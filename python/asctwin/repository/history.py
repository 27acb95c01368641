"""Which cases went wrong when they last ran. It is kept in the build cache."""

from collections.abc import Sequence
from dataclasses import replace

from asctwin.driver.cache_folder import digest, read_note, write_note
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.layout import FolderLayout
from asctwin.operator_testing.results.result import Result, Verdict
from asctwin.operator_testing.settings import Settings


def remember(layout: FolderLayout, settings: Settings, results: Sequence[Result]) -> None:
    """An explored case is in no list, so its cells are kept too."""
    if settings.set or settings.input:  # these are not the list's cases
        return
    before = read_note(_key(layout)) or {}
    ran = {result.case.name for result in results if result.verdict is not Verdict.SKIP}
    failures = {name: entry for name, entry in before.items() if name not in ran}
    for case in (result.case for result in results if result.went_wrong):
        failures[case.name] = [case.listed_name, dict(case.cells) if case.origin else None]
    if failures != before:
        write_note(_key(layout), failures)


def last_failures(layout: FolderLayout, cases: Sequence[Case]) -> list[Case]:
    entries = (read_note(_key(layout)) or {}).values()
    return [
        case if cells is None else replace(case.with_cells(cells), origin=case)
        for case in cases
        for listed_name, cells in entries
        if listed_name == case.listed_name
    ]


def _key(layout: FolderLayout) -> str:
    return digest(["failures", layout.folder, layout.name, layout.chip.npu_arch])
