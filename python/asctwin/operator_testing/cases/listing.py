"""An operator's listed cases. Nothing has to be built to know them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from asctwin.operator_testing.cases.atk import read_atk_list
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.case_list import read_case_list
from asctwin.operator_testing.layout import FolderLayout
from asctwin.operator_testing.project import same_name


@dataclass
class Listing:
    cases: list[Case] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def default_lists(layout: FolderLayout) -> list[Path]:
    return layout.case_lists() or layout.other_chips_case_lists() or layout.entry_case_lists()


def list_cases(layout: FolderLayout, given: Path | None, encoding: str | None) -> Listing:
    listing = Listing()
    for path in [given] if given else default_lists(layout):
        part = read_list(layout, path, encoding, is_given=given is not None)
        listing.cases += part.cases
        listing.remarks += part.remarks
    return listing


def read_list(layout: FolderLayout, path: Path, encoding: str | None, is_given: bool) -> Listing:
    if path.suffix == ".json":
        is_its_own = is_given or same_name(layout.name, layout.folder.name)
        return Listing(read_atk_list(path, encoding or "utf-8") if is_its_own else [])
    listed = read_case_list(path, encoding or "utf-8")
    cases, remarks = listed.cases, []
    if not is_given and path in layout.other_chips_case_lists():
        cases = [replace(case, is_borrowed=True) for case in cases]
        remarks.append(f"{path}: note: borrowed, since the {layout.chip.product} has no list")
    if names := ", ".join(map(repr, listed.ignored_columns)):
        remarks.append(f"{path}: warning: these columns have no effect: {names}")
    if layout.has_several_operators:
        cases = [c for c in cases if same_name(c.cells.get("op_name") or layout.name, layout.name)]
    return Listing(cases, remarks)
