"""The files that `asctwin test` writes, and its exit code."""

import argparse
import os
from collections.abc import Callable, Iterable
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from asctwin.cli.common import ExitCode

if TYPE_CHECKING:
    from asctwin.operator_testing.results.result import Result


def check_outputs(arguments: argparse.Namespace, sources: Callable[[], Iterable[Path]]) -> None:
    """Before the run, so that hours of it do not end in a file that cannot be written."""
    from asctwin.files.atomic import protect_inputs

    options = [
        ("--junit", arguments.junit),
        *(("--report", path) for path in arguments.report or ()),
        ("--coverage", arguments.coverage),
        ("--baseline", arguments.baseline if arguments.update_baseline else None),
    ]
    outputs = [(option, path) for option, path in options if path]
    for option, path in outputs:
        if not path.parent.is_dir():
            raise FileNotFoundError(f"{option}: no such folder: {path.parent}")
        if path.is_dir() or not os.access(path.resolve().parent, os.W_OK):
            raise ValueError(f"{option}: cannot write {path}")
    for (option, path), (other_option, other) in combinations(outputs, 2):
        if path.resolve() == other.resolve():
            raise ValueError(f"{option} and {other_option} would both write {other}")
    if any(path.exists() for _, path in outputs):
        baseline = None if arguments.update_baseline else arguments.baseline
        given = filter(None, (arguments.cases, arguments.golden, baseline))
        scripts = arguments.golden.parent.glob("*.py") if arguments.golden else ()
        protect_inputs([path for _, path in outputs], [*given, *scripts, *sources()])


def exit_code_of(results: Iterable["Result"]) -> ExitCode:
    from asctwin.operator_testing.results.result import Verdict

    verdicts = {result.verdict for result in results} - {Verdict.SKIP}
    if Verdict.FAIL in verdicts:
        return ExitCode.FINDING
    return ExitCode.OK if verdicts and Verdict.ERROR not in verdicts else ExitCode.BAD_INPUT
