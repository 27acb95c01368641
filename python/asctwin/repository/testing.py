"""Tests operators side by side, each through a worker of its own."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from multiprocessing import TimeoutError as NoneYetError
from multiprocessing.pool import ThreadPool

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.case_list import choose_cases
from asctwin.operator_testing.cases.listing import list_cases
from asctwin.operator_testing.choice import choose_card
from asctwin.operator_testing.layout import FolderLayout
from asctwin.operator_testing.results.result import Result, Verdict, cause_of
from asctwin.operator_testing.session import with_given_cells
from asctwin.operator_testing.settings import Extras, Settings
from asctwin.repository import history
from asctwin.repository.baseline import Baseline
from asctwin.repository.discovery import Target
from asctwin.repository.outcome import Outcome
from asctwin.repository.worker import Limits, Worker

NO_CASES, OTHER_CHIP = "with no cases", "for another chip"
_DEFAULT_SECONDS = 600
_SHARE_OF_THE_MEMORY = 0.8
_PROGRESS_SECONDS = 0.25


def limits_for(seconds: float | None, mebibytes: float | None, jobs: int) -> Limits:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**20
    return Limits(seconds or _DEFAULT_SECONDS, mebibytes or _SHARE_OF_THE_MEMORY * memory / jobs)


def layout_for(target: Target, settings: Settings) -> tuple[FolderLayout, str] | None:
    """With the card's name. None if the operator does not declare a chip that it could run on."""
    card, warning = choose_card(target.folder, settings.soc, target.op)
    if warning:
        return None
    return FolderLayout(target.folder, card.generation, settings.opbase, target.op), card.part.soc


def chosen_among(cases: Sequence[Case], settings: Settings) -> list[Case]:
    """A pattern of --case may be meant for another operator."""
    chosen = choose_cases(cases, settings.case, each_must_match=False) if settings.case else cases
    return with_given_cells(chosen, settings)


class _StoppedError(Exception):
    pass


@dataclass
class Testing:
    settings: Settings
    extras: Extras
    limits: Limits
    baseline: Baseline | None = None
    learns: bool = False  # every problem is to be put in the baseline
    only_last_failures: bool = False

    def __post_init__(self) -> None:
        self._running: dict[Target, str] = {}
        self._stopped = threading.Event()

    def run(
        self, targets: Sequence[Target], jobs: int, on_wait: Callable[[list[str]], None]
    ) -> Iterator[Outcome]:
        """In the order in which they end. `on_wait` gets what each running one is doing."""
        pool = ThreadPool(jobs)
        try:
            outcomes, left = pool.imap_unordered(self._test, targets), len(targets)
            while left:
                try:
                    yield outcomes.next(_PROGRESS_SECONDS)
                    left -= 1
                except NoneYetError:
                    on_wait(list(self._running.values()))
        finally:
            self._stopped.set()
            pool.terminate()

    def _test(self, target: Target) -> Outcome:
        outcome, start = Outcome(target, replace(self.settings, op=target.op)), time.monotonic()
        try:
            self._fill_in(outcome)
        except (ValueError, TypeError, OSError) as error:
            outcome.results.append(result := Result(Case("(the operator)", "", {})))
            result.fail(cause_of(error), str(error), Verdict.ERROR)
            self._excuse(target, result)
        finally:
            self._running.pop(target, None)
        outcome.seconds = time.monotonic() - start
        return outcome

    def _fill_in(self, outcome: Outcome) -> None:
        target, settings = outcome.target, self.settings
        if not (settings.cases or target.may_have_cases()):
            outcome.why_untested = NO_CASES
        elif not (found := layout_for(target, settings)):
            outcome.why_untested = OTHER_CHIP
        else:
            layout, outcome.card = found
            listing = list_cases(layout, settings.cases, settings.encoding)
            cases, outcome.remarks = chosen_among(listing.cases, settings), listing.remarks
            if self.only_last_failures:
                cases = history.last_failures(layout, cases)
            if cases:
                self._run_cases(outcome, cases)
                history.remember(layout, settings, outcome.results)
            else:
                outcome.why_untested = "with no chosen case" if listing.cases else NO_CASES

    def _run_cases(self, outcome: Outcome, cases: Sequence[Case]) -> None:
        target, results = outcome.target, outcome.results
        total = len(cases) + (self.extras.explore or 0)

        def on_wait(_: Case, stage: str) -> None:
            if self._stopped.is_set():
                raise _StoppedError
            self._running[target] = f"{target.folder.name} {len(results) + 1}/{total} {stage}"

        with Worker(target, self.settings, self.extras, self.limits, on_wait) as worker:
            results.extend(self._excuse(target, result) for result in worker.run(cases))
            if self.extras.explore:
                failed = {result.case.name for result in results if result.problems}
                results.extend(self._excuse(target, r) for r in worker.explore(cases, failed))
            if self.extras.coverage:
                outcome.reach = worker.reach()

    def _excuse(self, target: Target, result: Result) -> Result:
        if self.baseline:
            self.baseline.excuse(target, result, learns=self.learns)
        return result
