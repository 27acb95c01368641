"""`asctwin test`. One operator runs in this process, and many go to repositories.py."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from asctwin.cli.common import ExitCode, Subparsers
from asctwin.cli.folder_options import REPOSITORY_OPTIONS, add_options
from asctwin.cli.folder_outputs import check_outputs, exit_code_of

if TYPE_CHECKING:
    from asctwin.operator_testing.cases.case import Case
    from asctwin.operator_testing.results.result import Result
    from asctwin.operator_testing.session import Session
    from asctwin.operator_testing.settings import Extras, Settings


def register(subparsers: Subparsers) -> None:
    summary = "run operators' own tilings, kernels and goldens on their cases"
    parser = subparsers.add_parser("test", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(handler=_test)
    add_options(parser)


def _test(arguments: argparse.Namespace) -> int:
    from asctwin.operator_testing.session import check_settings
    from asctwin.operator_testing.settings import Extras, Settings

    if arguments.gdb and (arguments.timeout or arguments.report or arguments.junit):
        raise ValueError("--gdb cannot be used with --timeout, --report or --junit")
    if arguments.gdb and (arguments.explore or arguments.coverage):
        raise ValueError("--gdb cannot be used with --explore or --coverage")
    if arguments.profile and (arguments.fast or arguments.gdb):
        raise ValueError("--profile cannot be used with --fast or --gdb")
    settings = Settings.among(vars(arguments))
    extras = Extras(arguments.explore, coverage=arguments.coverage is not None)
    check_settings(settings, extras)
    if _is_for_one_operator(arguments):
        return _OneOperator(arguments, settings, extras).test()
    from asctwin.cli.repositories import test_repository

    return test_repository(arguments, settings, extras)


def _is_for_one_operator(arguments: argparse.Namespace) -> bool:
    from asctwin.operator_testing.project import Project, same_name

    folder, *others = arguments.folder
    if others or any(getattr(arguments, name) for name in REPOSITORY_OPTIONS):
        return False
    if arguments.input or arguments.gdb:
        return True
    project = Project(folder.resolve())
    if len(project.operators) > 1:
        return bool(arguments.op) or any(
            same_name(t, project.folder.name) for t in project.operators
        )
    return not project.is_flat or bool(project.operators)


class _OneOperator:
    def __init__(
        self, arguments: argparse.Namespace, settings: "Settings", extras: "Extras"
    ) -> None:
        self._arguments, self._settings, self._extras = arguments, settings, extras
        self._folder: Path = arguments.folder[0]
        self._results: list[Result] = []
        self._total = 0

    def test(self) -> int:
        from asctwin.operator_testing.session import Session

        reports = self._arguments.report
        with Session(self._folder, self._settings, self._extras, self._show_stage) as session:
            check_outputs(self._arguments, session.operator.layout.sources)
            cases = session.chosen_cases()
            if self._arguments.gdb:
                self._debug()
            if self._arguments.profile:
                from asctwin.cli.profile import profile_in_process

                return profile_in_process(
                    reports or [],
                    session.operator.layout.name,
                    lambda show_predictions: self._run(session, cases, show_predictions),
                )
            if not reports:
                return self._run(session, cases)
            from asctwin.report.writing import run_with_report

            def run(records: Path) -> int:
                os.environ["ASCTWIN_REPORT_JSON"] = str(records)
                try:
                    return self._run(session, cases)
                finally:
                    del os.environ["ASCTWIN_REPORT_JSON"]

            return run_with_report(reports[0], session.operator.layout.name, run, *reports[1:])

    def _run(
        self, session: "Session", cases: list["Case"], after_case: Callable[[], None] = lambda: None
    ) -> ExitCode:
        from asctwin.operator_testing.coverage.reach import write_tracefile
        from asctwin.operator_testing.results import display
        from asctwin.operator_testing.results.junit import write_junit
        from asctwin.operator_testing.results.repeating import repeat_lines
        from asctwin.repository.history import remember

        arguments, results, layout = self._arguments, self._results, session.operator.layout
        self._total = len(cases) + (arguments.explore or 0)
        try:
            for result in self._listed_and_explored(session, cases):
                results.append(result)
                repeating = repeat_lines(self._folder, self._settings, result.case)
                display.show_result(result, len(results), self._total, repeating)
                after_case()
        finally:
            display.show_progress("")
        remember(layout, self._settings, results)
        if arguments.coverage or not (arguments.case or arguments.input):
            display.show_unreached_keys(session.unreached_keys(), arguments.all_keys)
        if arguments.coverage:
            display.show_reach(reach := session.reach())
            write_tracefile(arguments.coverage, reach)
        display.show_summary(results, session.operator.card)
        if arguments.junit:
            write_junit(arguments.junit, {layout.name: results})
        return exit_code_of(results)

    def _listed_and_explored(self, session: "Session", cases: list["Case"]) -> Iterator["Result"]:
        yield from session.run(cases)
        if self._extras.explore:
            yield from session.explore(cases, {r.case.name for r in self._results if r.problems})

    def _show_stage(self, case: "Case", stage: str) -> None:
        from asctwin.operator_testing.results.display import show_progress

        show_progress(f"[{len(self._results) + 1}/{self._total}] {case.name}: {stage}")

    def _debug(self) -> NoReturn:
        from asctwin.driver.program import debug_program

        words = [sys.executable, "-P", "-m", "asctwin", *self._settings.words(self._folder)]
        debug_program(words, {"ASCTWIN_DEBUG": "1"})
