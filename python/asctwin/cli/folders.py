"""`asctwin test`."""

import argparse
import os
import shlex
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING

from asctwin.cli.common import ExitCode, Subparsers, positive_count, positive_number

if TYPE_CHECKING:
    from asctwin.operator_testing.cases.case import Case
    from asctwin.operator_testing.operator import Operator

_MIB = 1 << 20
_MEMORY_MIB = 1024


def register(subparsers: Subparsers) -> None:
    summary = "run an operator folder's own tiling, kernel and golden on its cases"
    parser = subparsers.add_parser("test", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(handler=_test)
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="has op_host, op_kernel and tests in it")
    add("--case", action="append", metavar="NAME", help="only this case; * and ? match")
    add("--cases", type=Path, metavar="CSV", help="the case list (default: tests/**/ttk*.csv)")
    add("--golden", type=Path, metavar="PY", help="default: tests/assets/golden.py")
    add("--junit", type=Path, metavar="XML", help="also write the results here")
    add("--all-keys", action="store_true", help="list every key that no case reached")
    add("--seed", type=int, default=0, metavar="N", help="of the inputs (default: 0)")
    add(
        "--max-memory",
        type=positive_number,
        default=_MEMORY_MIB,
        metavar="MIB",
        help="skip a case whose tensors and workspace are larger (default: 1024)",
    )
    add("--timeout", type=positive_number, metavar="SECONDS", help="limit each launch")
    add(
        "--disable",
        action="append",
        metavar="WHAT",
        help="switch off findings: KIND, FILE:LINE or FILE:LINE:KIND",
    )

    add = parser.add_argument_group("one case, in place of a list").add_argument
    add(
        "--input",
        action="append",
        metavar="DTYPE:SHAPE",
        help="each input in order, as in float16:8x100; `none` omits one",
    )
    add(
        "--output",
        action="append",
        metavar="DTYPE:SHAPE",
        help="each output, if the operator infers none",
    )
    add("--attr", action="append", metavar="NAME=VALUE", help="an attribute")
    add("--range", metavar="LOW,HIGH", help="of the inputs' values (default: -2,2)")

    add = parser.add_argument_group("building and the device").add_argument
    add("--fast", action="store_true", help="no checks, and all of this machine's threads")
    add("--opbase", type=Path, metavar="FOLDER", help="default: opbase, beside the repository")
    add("--flags", default="", metavar="TEXT", help="options of `asctwin cc`: --flags='-O0 -DX'")
    add("--cores", type=positive_count, metavar="N", help="vector cores (default: the chip's)")
    add("--ub-bytes", type=positive_count, metavar="N", help="UB size (default: the chip's)")


def _test(arguments: argparse.Namespace) -> int:
    from asctwin.operator_testing.golden.script import Golden
    from asctwin.operator_testing.results import display
    from asctwin.operator_testing.results.junit import write_junit
    from asctwin.operator_testing.runner import Result, Runner, Verdict

    operator = _operator(arguments)
    cases = _cases(arguments, operator)
    if arguments.junit and not arguments.junit.parent.is_dir():
        raise FileNotFoundError(f"--junit: no such folder: {arguments.junit.parent}")
    if arguments.disable:
        os.environ["ASCTWIN_DISABLE"] = ",".join(arguments.disable)
    layout = operator.layout
    results: list[Result] = []

    def show_stage(stage: str) -> None:
        display.show_progress(
            f"[{len(results) + 1}/{len(cases)}] {cases[len(results)].name}: {stage}"
        )

    try:
        show_stage("building the host code")
        golden = Golden(arguments.golden or layout.folder / "tests/assets/golden.py", layout.name)
        runner = Runner(
            operator, golden, arguments.seed, int(arguments.max_memory * _MIB), show_stage
        )
        for number, case in enumerate(cases, 1):
            result = runner.run(case)
            display.show_result(result, number, len(cases), _repeat_command(arguments, case))
            results.append(result)
    finally:
        display.show_progress("")
    if not arguments.case and not arguments.input:
        display.show_unreached_keys(runner.unreached_keys(), arguments.all_keys)
    display.show_summary(results)
    if arguments.junit:
        write_junit(arguments.junit, layout.name, results)
    verdicts = {result.verdict for result in results}
    if Verdict.FAIL in verdicts:
        return ExitCode.FINDING
    return ExitCode.OK if verdicts - {Verdict.SKIP} == {Verdict.PASS} else ExitCode.BAD_INPUT


def _operator(arguments: argparse.Namespace) -> "Operator":
    from asctwin.operator_testing.operator import Operator
    from asctwin.operators import Platform

    default = Platform()
    return Operator(
        arguments.folder,
        checked=not arguments.fast,
        platform=Platform(arguments.cores or default.cores, arguments.ub_bytes or default.ub_bytes),
        opbase=arguments.opbase,
        flags=shlex.split(arguments.flags),
        timeout=arguments.timeout,
    )


def _cases(arguments: argparse.Namespace, operator: "Operator") -> list["Case"]:
    from asctwin.operator_testing.cases.case_list import read_cases
    from asctwin.operator_testing.cases.command_line import command_line_case

    if arguments.input:
        if arguments.case or arguments.cases:
            raise ValueError("--input makes a case of its own; leave out --case and --cases")
        given = (arguments.input, arguments.output or [], arguments.attr or [], arguments.range)
        return [command_line_case(operator.definition, *given)]
    if arguments.output or arguments.attr or arguments.range:
        raise ValueError("--output, --attr and --range go with --input")
    lists = [arguments.cases] if arguments.cases else operator.layout.case_lists()
    cases = [case for path in lists for case in read_cases(path)]
    if not cases:
        where = arguments.cases or f"{arguments.folder}/tests/**/ttk*.csv"
        raise ValueError(f"no cases in {where}; give a list with --cases, or one with --input")
    chosen = [] if arguments.case else cases
    for pattern in arguments.case or ():
        exact = [case for case in cases if case.name == pattern]
        if not (matches := exact or [case for case in cases if fnmatchcase(case.name, pattern)]):
            raise ValueError(f"no case is named {pattern!r}; the first is {cases[0].name!r}")
        chosen += [case for case in matches if case not in chosen]
    return chosen


def _repeat_command(arguments: argparse.Namespace, case: "Case") -> str:
    words = ["asctwin", "test", str(arguments.folder), *(["--fast"] if arguments.fast else [])]
    options = {**vars(arguments)}
    options["case"] = None if arguments.input else case.name
    for name in (
        *("case", "cases", "input", "output", "attr", "range", "golden", "seed", "timeout"),
        *("opbase", "flags", "cores", "ub_bytes", "max_memory", "disable"),
    ):
        values = options[name] if isinstance(options[name], list) else [options[name]]
        is_default = not options[name] or (name, options[name]) == ("max_memory", _MEMORY_MIB)
        words += [f"--{name.replace('_', '-')}={value}" for value in values if not is_default]
    return shlex.join(words)
