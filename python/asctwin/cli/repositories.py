"""`asctwin test` over many operators."""

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace

from asctwin.arch import card_named, unmodelled_warning
from asctwin.cli.common import ExitCode
from asctwin.cli.folder_outputs import check_outputs, exit_code_of
from asctwin.operator_testing.coverage.reach import write_tracefile
from asctwin.operator_testing.layout import authored_files
from asctwin.operator_testing.results.display import show_progress
from asctwin.operator_testing.results.junit import write_junit
from asctwin.operator_testing.results.result import Verdict
from asctwin.operator_testing.settings import Extras, Settings
from asctwin.repository import table
from asctwin.repository.baseline import Baseline
from asctwin.repository.changes import reached_by_changes
from asctwin.repository.discovery import Target, find_targets, shard
from asctwin.repository.outcome import Outcome, total_reach
from asctwin.repository.reports import write_report
from asctwin.repository.testing import Testing, limits_for


def test_repository(arguments: argparse.Namespace, settings: Settings, extras: Extras) -> int:
    _check_usage(arguments)
    baseline = None
    if arguments.baseline:
        baseline = Baseline.read(arguments.baseline, may_be_new=arguments.update_baseline)
    show_progress("looking for operators")
    targets = _targets(arguments)
    check_outputs(arguments, lambda: (p for t in targets for p in authored_files(t.folder)))
    cpus = len(os.sched_getaffinity(0))
    jobs = max(min(arguments.jobs or cpus, len(targets)), 1)
    testing = Testing(
        settings,
        replace(extras, looks_past_findings=baseline is not None, build_jobs=max(cpus // jobs, 1)),
        limits_for(arguments.case_timeout, arguments.case_memory, jobs),
        baseline,
        learns=arguments.update_baseline,
        only_last_failures=arguments.rerun_failed,
    )
    outcomes: list[Outcome] = []

    def show_running(running: list[str]) -> None:
        show_progress(f"[{len(outcomes)}/{len(targets)}] {'; '.join(running)}")

    try:
        for outcome in testing.run(targets, jobs, show_running):
            outcomes.append(outcome)
            table.show_outcome(outcome, len(outcomes), len(targets))
    finally:
        show_progress("")
    outcomes.sort(key=lambda outcome: outcome.target.name)
    table.show_table(outcomes)
    if baseline:
        _settle(baseline, outcomes, arguments)
    exit_code = _exit_code(outcomes, arguments)
    _write(outcomes, exit_code, arguments)
    return exit_code


def _check_usage(arguments: argparse.Namespace) -> None:
    if arguments.input or arguments.gdb or arguments.profile:
        raise ValueError(
            "--profile, --input and --gdb take one operator, and none of the options for many"
        )
    if arguments.update_baseline and not arguments.baseline:
        raise ValueError("--update-baseline goes with --baseline FILE")
    if arguments.rerun_failed and arguments.explore:
        raise ValueError("--rerun-failed repeats the explored failures too; leave out --explore")
    if arguments.soc and not card_named(arguments.soc):
        raise ValueError(unmodelled_warning(arguments.soc).partition(",")[0])


def _targets(arguments: argparse.Namespace) -> list[Target]:
    targets = find_targets(arguments.folder, arguments.exclude or ())
    if arguments.op:
        targets = [target for target in targets if target.is_named(arguments.op)]
        if not targets:
            raise ValueError(f"no operator is named {arguments.op}")
    if (arguments.cases or arguments.golden) and len({t.folder for t in targets}) > 1:
        raise ValueError(f"--cases and --golden are for one operator, not {len(targets)}")
    if arguments.changed:
        targets = reached_by_changes(targets, arguments.folder, arguments.changed)
    return shard(targets, *arguments.shard) if arguments.shard else targets


def _settle(baseline: Baseline, outcomes: Sequence[Outcome], arguments: argparse.Namespace) -> None:
    """Only a run of all of an operator's cases can show that a problem is gone."""
    runs = {outcome.target: outcome.results for outcome in outcomes}
    is_partial = arguments.case or arguments.rerun_failed or arguments.fast or arguments.disable
    complete = {
        outcome.target: outcome.results
        for outcome in outcomes
        if not is_partial and outcome.verdict is not Verdict.SKIP
    }
    outdated = baseline.outdated(complete, has_explored=bool(arguments.explore))
    if arguments.update_baseline:
        new = baseline.seen(runs) - baseline.entries
        baseline.entries = baseline.entries - outdated | new
        baseline.write()
        changes = f"{len(new)} added, {len(outdated)} removed"
        print(f"{baseline.path}: {len(baseline.entries)} known ({changes})")
    elif outdated:
        print(f"{baseline.path}: {len(outdated)} no longer seen, which --update-baseline removes")


def _exit_code(outcomes: Sequence[Outcome], arguments: argparse.Namespace) -> ExitCode:
    results = [result for outcome in outcomes for result in outcome.results]
    may_be_empty = arguments.changed or arguments.rerun_failed or arguments.shard
    if may_be_empty and all(result.verdict is Verdict.SKIP for result in results):
        return ExitCode.OK
    return exit_code_of(results)


def _write(outcomes: Sequence[Outcome], exit_code: int, arguments: argparse.Namespace) -> None:
    if arguments.junit:
        write_junit(arguments.junit, {o.target.name: o.results for o in outcomes if o.results})
    if arguments.coverage:
        write_tracefile(arguments.coverage, total_reach(outcomes))
    title = ", ".join(path.resolve().name for path in arguments.folder[:3])
    title += ", ..." * (len(arguments.folder) > 3)
    for path in arguments.report or ():
        write_report(path, title, outcomes, exit_code, has_baseline=bool(arguments.baseline))
