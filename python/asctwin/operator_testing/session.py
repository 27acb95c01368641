"""One operator under test, with all that its cases share."""

import shlex
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

from asctwin.arch import check_platform, require_chip_name
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.case_list import choose_cases
from asctwin.operator_testing.cases.command_line import command_line_case, given_cells
from asctwin.operator_testing.cases.listing import list_cases
from asctwin.operator_testing.coverage import counters
from asctwin.operator_testing.coverage.reach import Reach, reach_of
from asctwin.operator_testing.golden.kept import Golden
from asctwin.operator_testing.launcher import Launcher
from asctwin.operator_testing.operator import Operator
from asctwin.operator_testing.results.result import Result
from asctwin.operator_testing.runner import Runner
from asctwin.operator_testing.settings import Extras, Settings
from asctwin.operators import Platform


def check_settings(settings: Settings, extras: Extras) -> None:
    """Refuses what no operator could run with."""
    check_platform(settings.cores, settings.ub_bytes)
    if settings.soc is not None:
        require_chip_name("--soc", settings.soc)
    if settings.check_finite and settings.fast:
        raise ValueError("--check-finite cannot be used with --fast")
    if settings.no_golden and settings.golden:
        raise ValueError("--no-golden cannot be used with --golden")
    if settings.input and (settings.case or settings.cases):
        raise ValueError("--input makes a case of its own; leave out --case and --cases")
    if not settings.input and (settings.output or settings.attr or settings.range):
        raise ValueError("--output, --attr and --range go with --input")
    given_cells(settings.set or ())
    if extras.coverage and not counters.can_count(shlex.split(settings.flags)):
        raise ValueError("--coverage needs g++ as the kernel's compiler")


class Session:
    """`on_stage` learns what each case is doing, such as "golden"."""

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        extras: Extras,
        on_stage: Callable[[Case, str], None],
    ) -> None:
        self._folder, self._settings, self._extras = folder, settings, extras
        self._on_stage = on_stage
        self._flags = flags = shlex.split(settings.flags)
        self._counts_lines = extras.coverage or (bool(extras.explore) and counters.can_count(flags))
        counting = counters.counting_flags(flags, extras.coverage) if self._counts_lines else []
        with warnings.catch_warnings(record=True, action="always") as caught:
            self.operator = Operator(
                folder,
                checked=not settings.fast,
                opbase=settings.opbase,
                flags=[*counting, *flags],
                timeout=settings.timeout,
                soc=settings.soc,
                op=settings.op,
            )
        for warning in caught:
            print(f"asctwin test: warning: {warning.message}", file=sys.stderr)
        cores, ub_bytes = self.operator.platform
        self.operator.platform = Platform(settings.cores or cores, settings.ub_bytes or ub_bytes)
        self._launcher = Launcher(self.operator, settings, extras)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._launcher.close()

    def chosen_cases(self) -> list[Case]:
        settings = self._settings
        if settings.input:
            given = (settings.input, settings.output or [], settings.attr or [], settings.range)
            return with_given_cells([command_line_case(self.operator.definition, *given)], settings)
        listing = list_cases(self.operator.layout, settings.cases, settings.encoding)
        for remark in listing.remarks:
            print(remark, file=sys.stderr)
        if not listing.cases:
            where = settings.cases or f"{self._folder}/tests/**/ttk*.csv"
            raise ValueError(f"no cases in {where}; give a list with --cases, or one with --input")
        cases = choose_cases(listing.cases, settings.case) if settings.case else listing.cases
        return with_given_cells(cases, settings)

    def run(self, cases: Sequence[Case]) -> Iterator[Result]:
        """Raises if the golden does not load or the host code does not build."""
        if cases:
            self._on_stage(cases[0], "golden")
            yield from self._runner.run(cases)

    def explore(self, cases: Sequence[Case], failed: Collection[str]) -> Iterator[Result]:
        """It starts from those that have `failed` only if there are no others."""
        from asctwin.operator_testing.exploring.explorer import Explorer  # few runs need it

        def arcs_reached() -> int:
            kernels = self._launcher.kernels.values() if self._counts_lines else ()
            return sum(map(counters.arcs_reached, kernels))

        explorer = Explorer(
            self.operator, self._runner, self._launcher, self._settings, arcs_reached
        )
        origins = [case for case in cases if case.name not in failed] or cases
        yield from explorer.explore(origins, self._extras.explore or 0)

    def unreached_keys(self) -> dict[int, str]:
        """Among those of the dtypes that ran, with their template arguments."""
        keys, launches = self._launcher.known_keys, self._launcher.launches_by_key
        return {key: text for key, text in keys.items() if key not in launches}

    def reach(self) -> Reach:
        kernels = self._launcher.kernels.values()
        lines = counters.line_counts(kernels, self._flags)
        keys, launches = self._launcher.known_keys, self._launcher.launches_by_key
        return reach_of(self.operator.layout, lines, keys, launches)

    @cached_property
    def _runner(self) -> Runner:
        settings, layout = self._settings, self.operator.layout
        path, golden = settings.golden or layout.golden, None
        if not settings.no_golden and (settings.golden or path.exists()):
            golden = Golden(path, layout.name, layout.chip, rerun=settings.rerun_golden)
        return Runner(self.operator, golden, self._launcher, settings, self._on_stage)


def with_given_cells(cases: Sequence[Case], settings: Settings) -> list[Case]:
    cells = given_cells(settings.set or ())
    return [replace(case.with_cells(cells), listed_name=case.name) for case in cases]
