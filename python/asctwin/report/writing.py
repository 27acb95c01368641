"""Collects a run's records, and writes its report whole or not at all."""

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from asctwin.report.page import render_page
from asctwin.report.records import read_launches


def run_with_report(report: Path, title: str, run: Callable[[Path], int]) -> int:
    """`run` gets the file for the library's records, and returns the program's exit code."""
    # Beside the report, so that a folder that cannot be written fails before the run.
    with TemporaryDirectory(prefix=".asctwin-", dir=report.absolute().parent) as scratch:
        records, unfinished = Path(scratch, "records"), Path(scratch, "report")
        records.touch()
        exit_code = run(records)
        launches = read_launches(records)
        if report.suffix == ".json":
            text = json.dumps({"exit_code": exit_code, "launches": launches}, indent=1) + "\n"
        else:
            text = render_page(title, launches, exit_code)
        unfinished.write_text(text, "utf-8", "replace")
        unfinished.replace(report)
    return exit_code
