"""The options that `asctwin profile` adds to those of `asctwin run`, and `test --profile`."""

import argparse
import json
import math
import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from asctwin.cli.common import ExitCode
from asctwin.files.atomic import protect_inputs
from asctwin.report.profile import tables
from asctwin.report.profile.baseline import read_baseline
from asctwin.report.profile.session import Session, print_predictions
from asctwin.report.writing import run_with_report

_PERCENT_ALLOWED = 5.0


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--trace", type=_output_path, metavar="FILE", help="write the timeline for Perfetto")
    add("--csv", type=_output_path, metavar="FOLDER", help="write two of msprof's tables")
    add("--against", type=Path, metavar="FILE", help="compare with an earlier --report FILE.json")
    add(
        "--max-slowdown",
        type=_percent,
        metavar="PERCENT",
        help=f"with --against, exit with 1 if a kernel is slower (default: {_PERCENT_ALLOWED:g})",
    )


def make_session(options: argparse.Namespace, sources: Sequence[Path], checked: bool) -> Session:
    """Refuses bad options before anything is built."""
    if options.max_slowdown is not None and not options.against:
        raise ValueError("--max-slowdown goes with --against")
    if options.trace and options.trace.is_dir():
        raise IsADirectoryError(f"--trace: {options.trace} is a folder")
    if options.csv and options.csv.exists() and not options.csv.is_dir():
        raise NotADirectoryError(f"--csv: {options.csv} is not a folder")
    outputs = [options.trace] if options.trace else []
    outputs += [options.csv / name for name in tables.NAMES] if options.csv else []
    protect_inputs(outputs, [*sources, *filter(None, [options.against])])
    outputs += filter(None, [options.report, options.csv])
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise ValueError("two of --report, --trace and --csv would write the same file")
    return Session(
        reports=[options.report] if options.report else [],
        trace=options.trace,
        csv_folder=options.csv,
        baseline=read_baseline(options.against) if options.against else None,
        percent_allowed=_PERCENT_ALLOWED if options.max_slowdown is None else options.max_slowdown,
        checked=checked,
    )


def run_profiled(session: Session, title: str, run: Callable[[Mapping[str, str]], int]) -> int:
    """`run` gets the library's settings, and returns the program's exit code."""

    def run_and_finish(records: Path) -> int:
        exit_code = run({**session.settings(), "ASCTWIN_REPORT_JSON": str(records)})
        is_slower = session.finish(records)
        return exit_code or (ExitCode.FINDING if is_slower else ExitCode.OK)

    return _with_records(session.reports, title, run_and_finish)


def profile_in_process(
    reports: Sequence[Path], title: str, run: Callable[[Callable[[], None]], int]
) -> int:
    """For `asctwin test`. `run` gets a function that prints the launches since its last call."""

    def run_and_show(records: Path) -> int:
        settings = {**Session(reports).settings(), "ASCTWIN_REPORT_JSON": str(records)}
        os.environ.update(settings)
        try:
            with records.open("rb") as unread:
                return run(lambda: print_predictions(map(json.loads, unread)))
        finally:
            for name in settings:
                del os.environ[name]

    return _with_records(reports, title, run_and_show)


def _with_records(reports: Sequence[Path], title: str, run: Callable[[Path], int]) -> int:
    if reports:
        return run_with_report(reports[0], title, run, *reports[1:])
    with tempfile.NamedTemporaryFile(prefix="asctwin-") as records:
        return run(Path(records.name))


def _output_path(text: str) -> Path:
    if not Path(text).absolute().parent.is_dir():
        raise argparse.ArgumentTypeError(f"no such folder: {Path(text).parent}")
    return Path(text)


def _percent(text: str) -> float:
    percent = float(text.removesuffix("%"))
    if not 0 <= percent < math.inf:
        raise argparse.ArgumentTypeError(f"needs a percentage of 0 or more, not {text}")
    return percent
