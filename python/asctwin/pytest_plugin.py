"""Makes each case of an operator's lists a test: `pytest -p asctwin.pytest_plugin PATH`."""

import argparse
import os
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import pytest

from asctwin.cli.folder_options import add_shared_options
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.listing import default_lists, list_cases, read_list
from asctwin.operator_testing.exploring.explorer import EXPLORING
from asctwin.operator_testing.layout import FolderLayout
from asctwin.operator_testing.results.display import described
from asctwin.operator_testing.results.repeating import repeat_lines
from asctwin.operator_testing.results.result import Result, Verdict
from asctwin.operator_testing.session import check_settings
from asctwin.operator_testing.settings import Extras, Settings
from asctwin.report.page import shown_path
from asctwin.repository.baseline import Baseline
from asctwin.repository.discovery import Target, targets_in
from asctwin.repository.testing import chosen_among, layout_for, limits_for
from asctwin.repository.worker import Limits, Worker

_HELP = "options of `asctwin test`, as in --asctwin='--soc Ascend910B --explore 20'"


@dataclass(frozen=True)
class _Options:
    settings: Settings
    extras: Extras
    limits: Limits
    baseline: Baseline | None


_OPTIONS = pytest.StashKey[_Options]()


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("asctwin").addoption("--asctwin", default="", metavar="OPTIONS", help=_HELP)
    parser.addini("asctwin", _HELP, default="")


def pytest_configure(config: pytest.Config) -> None:
    parser = _Parser(add_help=False, allow_abbrev=False)
    add_shared_options(parser)
    try:
        texts = (config.getini("asctwin"), config.getoption("asctwin"))
        given = parser.parse_args([word for text in texts for word in shlex.split(text)])
        settings = Settings.among(vars(Settings()) | vars(given))
        baseline = Baseline.read(given.baseline) if given.baseline else None
        extras = Extras(given.explore, looks_past_findings=baseline is not None)
        check_settings(settings, extras)
    except (ValueError, OSError) as error:
        raise pytest.UsageError(f"--asctwin: {error}") from None
    jobs = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", 1))
    limits = limits_for(given.case_timeout, given.case_memory, jobs)
    config.stash[_OPTIONS] = _Options(settings, extras, limits, baseline)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> "CaseList | None":
    if file_path.suffix not in (".csv", ".json"):
        return None
    folders = (path.parent for path in file_path.parents if path.name == "tests")
    targets = next(filter(None, map(_targets_in, map(shown_path, folders))), [])
    return CaseList.from_parent(parent, path=file_path, targets=targets) if targets else None


_targets_in = cache(targets_in)


class CaseList(pytest.File):
    """A file under an operator's tests. It has no items if `asctwin test` would not read it."""

    def __init__(self, *, targets: Sequence[Target], **others: Any) -> None:
        super().__init__(**others)
        self._targets = targets
        self._options = self.config.stash[_OPTIONS]
        self._workers: dict[Target, Worker] = {}

    def collect(self) -> Iterator["CaseItem"]:
        names = Counter[str]()
        for target in self._targets:
            try:
                found = layout_for(target, self._options.settings)
                items = list(self._items(found[0])) if found else []
            except (ValueError, OSError) as error:
                raise self.CollectError(str(error)) from None
            for name, cases in items:
                name = f"{target.op}-{name}" if target.op else name
                names[name] += 1
                name += f"-{names[name]}" * (names[name] > 1)
                yield CaseItem.from_parent(self, name=name, target=target, cases=cases)

    def results(self, target: Target, cases: Case | Sequence[Case]) -> list[Result]:
        """Of one case, or of exploring from several. The process serves the next item too."""
        options = self._options
        if target not in self._workers:
            self._workers[target] = Worker(target, options.settings, options.extras, options.limits)
        worker = self._workers[target]
        try:
            results = list(
                worker.run([cases]) if isinstance(cases, Case) else worker.explore(cases, ())
            )
        except BaseException:  # such as another plugin's timeout, which leaves a reply unread
            self.teardown()
            raise
        if options.baseline:
            for result in results:
                options.baseline.excuse(target, result)
        return results

    def teardown(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def _items(self, layout: FolderLayout) -> Iterator[tuple[str, Case | Sequence[Case]]]:
        settings, lists, path = self._options.settings, default_lists(layout), self.path.resolve()
        if path in lists:
            listing = read_list(layout, path, settings.encoding, is_given=False)
            yield from ((case.name, case) for case in chosen_among(listing.cases, settings))
        if self._options.extras.explore and [path] == lists[:1]:
            origins = chosen_among(list_cases(layout, None, settings.encoding).cases, settings)
            yield from [(EXPLORING, origins)] if origins else ()


class CaseItem(pytest.Item):
    def __init__(self, *, target: Target, cases: Case | Sequence[Case], **others: Any) -> None:
        super().__init__(**others)
        self._target, self._cases = target, cases

    def runtest(self) -> None:
        assert isinstance(self.parent, CaseList)
        results = self.parent.results(self._target, self._cases)
        verdicts = {result.verdict for result in results}
        if wrong := [result for result in results if result.went_wrong]:
            pytest.fail("\n".join(map(self._described, wrong)), pytrace=False)
        if Verdict.KNOWN in verdicts:
            causes = dict.fromkeys(p.cause for result in results for p in result.problems)
            pytest.xfail(f"in the baseline: {', '.join(causes)}")
        details = "\n".join(detail for result in results for detail in result.details)
        if Verdict.PASS not in verdicts:
            pytest.skip(details or "its operator cannot run")
        self.add_report_section("call", "asctwin", details)

    def reportinfo(self) -> tuple[Path, int, str]:
        row = self._cases.place.rpartition(":")[2] if isinstance(self._cases, Case) else ""
        return self.path, int(row) - 1 if row.isdecimal() else 0, f"{self._target.name} {self.name}"

    def _described(self, result: Result) -> str:
        settings = replace(self.config.stash[_OPTIONS].settings, op=self._target.op)
        return described(result, repeat_lines(self._target.folder, settings, result.case))
