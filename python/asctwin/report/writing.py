"""Collects a run's records, and writes its report whole or not at all."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from asctwin.files.atomic import replacing, scratch_beside
from asctwin.report import SUFFIXES
from asctwin.report.page import render_page
from asctwin.report.profile.page import profile_sections
from asctwin.report.records import Record, Summary, read_launches
from asctwin.report.sarif import sarif_log

_RECORDS_VARIABLE = "ASCTWIN_REPORT_JSON"


def run_with_report(report: Path, title: str, run: Callable[[Path], int], *more: Path) -> int:
    """`run` gets the file for the library's records, and returns the program's exit code."""
    with _records_beside(report) as records:
        exit_code = run(records)
        for path in (report, *more):
            _write(path, title, records, exit_code)
    return exit_code


@contextmanager
def reporting(path: str | os.PathLike[str]) -> Iterator[None]:
    """Reports this process's launches in the block, as `asctwin run --report` does.

    The report is written even if the block raises, and its exit code is then 1.
    """
    report = Path(path).absolute()
    if report.suffix not in SUFFIXES:
        raise ValueError(f"reporting: {path} must end in one of {', '.join(SUFFIXES)}")
    previous, exit_code = os.environ.get(_RECORDS_VARIABLE), 1
    with _records_beside(report) as records:
        os.environ[_RECORDS_VARIABLE] = str(records)
        try:
            yield
            exit_code = 0
        finally:
            del os.environ[_RECORDS_VARIABLE]
            if previous is not None:
                os.environ[_RECORDS_VARIABLE] = previous
            _write(report, report.stem, records, exit_code)


@contextmanager
def _records_beside(report: Path) -> Iterator[Path]:
    """Beside the report, so that a folder that cannot be written fails before the run."""
    with scratch_beside(report) as folder:
        (folder / "records").touch()
        yield folder / "records"


def _write(report: Path, title: str, records: Path, exit_code: int) -> None:
    launches = read_launches(records)
    pieces: Iterable[str]
    if report.suffix == ".json":
        pieces = _json_pieces(launches, exit_code)
    elif report.suffix == ".sarif":
        pieces = [json.dumps(sarif_log(Summary(launches), exit_code), indent=1), "\n"]
    else:
        predictions = profile_sections(read_launches(records))
        pieces = [render_page(title, Summary(launches), exit_code, predictions)]
    with replacing([report]) as (file,):
        file.writelines(piece.encode(errors="replace") for piece in pieces)


def _json_pieces(launches: Iterable[Record], exit_code: int) -> Iterator[str]:
    """A line for each launch, with only one of them in memory."""
    yield f'{{"exit_code": {exit_code:d}, "launches": ['
    for index, launch in enumerate(launches):
        yield f"{',' * (index > 0)}\n{json.dumps(launch)}"
    yield "\n]}\n"
