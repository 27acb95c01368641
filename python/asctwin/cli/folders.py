"""`asctwin test`."""

import argparse
import os
import shlex
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from asctwin.cli.common import ExitCode, Subparsers, positive_count, positive_number, report_path

if TYPE_CHECKING:
    from asctwin.operator_testing.cases.case import Case
    from asctwin.operator_testing.layout import FolderLayout
    from asctwin.operator_testing.operator import Operator

_MIB = 1 << 20
_MEMORY_MIB = 1024


def register(subparsers: Subparsers) -> None:
    summary = "run an operator folder's own tiling, kernel and golden on its cases"
    parser = subparsers.add_parser("test", help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(handler=_test)
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="has op_host, op_kernel and tests in it")
    add("--op", metavar="NAME", help="which operator, if the folder defines several")
    add("--case", action="append", metavar="NAME", help="only this case; * and ? match")
    add("--cases", type=Path, metavar="CSV", help="the case list (default: tests/**/ttk*.csv)")
    add("--encoding", metavar="NAME", help="of the case list, such as gbk (default: utf-8)")
    add("--golden", type=Path, metavar="PY", help="default: tests/assets/golden.py")
    add("--rerun-golden", action="store_true", help="even if its outputs are in the cache")
    add("--junit", type=Path, metavar="XML", help="also write the results here")
    add("--report", type=report_path, metavar="FILE", help="write a report, as `asctwin run` does")
    add("--gdb", action="store_true", help="build the kernel with -O0 -g, and start in gdb")
    add("--all-keys", action="store_true", help="list every key that no case reached")
    add("--seed", type=int, default=0, metavar="N", help="of the inputs (default: 0)")
    add(
        "--max-memory",
        type=positive_number,
        default=_MEMORY_MIB,
        metavar="MIB",
        help="skip a case whose tensors and workspace are larger (default: 1024)",
    )
    add("--timeout", type=positive_number, metavar="SECONDS", help="limit each tiling and launch")
    add(
        "--check-finite",
        action="store_true",
        help="report the first instruction that makes NaN or infinity of finite inputs",
    )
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
    add("--soc", metavar="CHIP", help="such as Ascend910B4 (default: the newest that is declared)")
    add("--fast", action="store_true", help="no checks, and all of this machine's threads")
    add("--opbase", type=Path, metavar="FOLDER", help="default: opbase, beside the repository")
    add("--flags", default="", metavar="TEXT", help="options of `asctwin cc`: --flags='-O0 -DX'")
    add("--cores", type=positive_count, metavar="N", help="vector cores (default: the chip's)")
    add("--ub-bytes", type=positive_count, metavar="N", help="UB size (default: the chip's)")


def _test(arguments: argparse.Namespace) -> int:
    if arguments.gdb and (arguments.timeout or arguments.report or arguments.junit):
        raise ValueError("--gdb cannot be used with --timeout, --report or --junit")
    operator = _operator(arguments)
    _check_outputs(arguments, operator.layout)
    cases = _cases(arguments, operator)
    if arguments.check_finite:
        if arguments.fast:
            raise ValueError("--check-finite cannot be used with --fast")
        os.environ["ASCTWIN_CHECK_FINITE"] = "1"
    if arguments.gdb:
        _debug(arguments)
    if arguments.disable:
        os.environ["ASCTWIN_DISABLE"] = ",".join(arguments.disable)
    if not arguments.report:
        return _run_cases(arguments, operator, cases)
    from asctwin.report.writing import run_with_report

    def run(records: Path) -> int:
        os.environ["ASCTWIN_REPORT_JSON"] = str(records)
        try:
            return _run_cases(arguments, operator, cases)
        finally:
            del os.environ["ASCTWIN_REPORT_JSON"]

    return run_with_report(arguments.report, operator.layout.name, run)


def _run_cases(arguments: argparse.Namespace, operator: "Operator", cases: list["Case"]) -> int:
    from asctwin.operator_testing.golden.kept import Golden
    from asctwin.operator_testing.results import display
    from asctwin.operator_testing.results.junit import write_junit
    from asctwin.operator_testing.results.result import Result, Verdict
    from asctwin.operator_testing.runner import Runner

    layout = operator.layout
    results: list[Result] = []

    def show_stage(stage: str) -> None:
        display.show_progress(
            f"[{len(results) + 1}/{len(cases)}] {cases[len(results)].name}: {stage}"
        )

    try:
        show_stage("golden")
        golden = Golden(
            arguments.golden or layout.golden,
            layout.name,
            layout.chip,
            rerun=arguments.rerun_golden,
        )
        runner = Runner(
            operator, golden, arguments.seed, int(arguments.max_memory * _MIB), show_stage
        )
        for number, result in enumerate(runner.run(cases), 1):
            chosen = None if arguments.input else result.case.name
            repeat = shlex.join(["asctwin", *_command_words(arguments, case=chosen)])
            display.show_result(result, number, len(cases), repeat)
            results.append(result)
    finally:
        display.show_progress("")
    if not arguments.case and not arguments.input:
        display.show_unreached_keys(runner.unreached_keys(), arguments.all_keys)
    display.show_summary(results, operator.card)
    if arguments.junit:
        write_junit(arguments.junit, layout.name, results)
    verdicts = {result.verdict for result in results}
    if Verdict.FAIL in verdicts:
        return ExitCode.FINDING
    return ExitCode.OK if verdicts - {Verdict.SKIP} == {Verdict.PASS} else ExitCode.BAD_INPUT


def _debug(arguments: argparse.Namespace) -> NoReturn:
    from asctwin.driver.program import debug_program

    words = [sys.executable, "-P", "-m", "asctwin", *_command_words(arguments)]
    debug_program(words, {"ASCTWIN_DEBUG": "1"})


def _check_outputs(arguments: argparse.Namespace, layout: "FolderLayout") -> None:
    from asctwin.files.atomic import protect_inputs

    outputs = [path for path in (arguments.junit, arguments.report) if path]
    if not outputs:
        return
    if arguments.junit and not arguments.junit.parent.is_dir():
        raise FileNotFoundError(f"--junit: no such folder: {arguments.junit.parent}")
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise ValueError(f"--junit and --report would both write {arguments.report}")
    given = [path for path in (arguments.cases, arguments.golden) if path]
    scripts = arguments.golden.parent.glob("*.py") if arguments.golden else ()
    protect_inputs(outputs, [*given, *scripts, *layout.sources()])


def _operator(arguments: argparse.Namespace) -> "Operator":
    from asctwin.arch import check_platform, require_chip_name
    from asctwin.operator_testing.operator import Operator
    from asctwin.operators import Platform

    check_platform(arguments.cores, arguments.ub_bytes)
    if arguments.soc is not None:
        require_chip_name("--soc", arguments.soc)
    with warnings.catch_warnings(record=True, action="always") as caught:
        operator = Operator(
            arguments.folder,
            checked=not arguments.fast,
            opbase=arguments.opbase,
            flags=shlex.split(arguments.flags),
            timeout=arguments.timeout,
            soc=arguments.soc,
            op=arguments.op,
        )
    for warning in caught:
        print(f"asctwin test: warning: {warning.message}", file=sys.stderr)
    cores, ub_bytes = operator.platform
    operator.platform = Platform(arguments.cores or cores, arguments.ub_bytes or ub_bytes)
    return operator


def _cases(arguments: argparse.Namespace, operator: "Operator") -> list["Case"]:
    from asctwin.operator_testing.cases.case_list import choose_cases, read_case_list
    from asctwin.operator_testing.cases.command_line import command_line_case
    from asctwin.operator_testing.project import same_name

    if arguments.input:
        if arguments.case or arguments.cases:
            raise ValueError("--input makes a case of its own; leave out --case and --cases")
        given = (arguments.input, arguments.output or [], arguments.attr or [], arguments.range)
        return [command_line_case(operator.definition, *given)]
    if arguments.output or arguments.attr or arguments.range:
        raise ValueError("--output, --attr and --range go with --input")
    lists = [arguments.cases] if arguments.cases else operator.layout.case_lists()
    borrowed = [] if lists else operator.layout.other_chips_case_lists()
    cases = []
    for path in lists or borrowed:
        listed = read_case_list(path, arguments.encoding or "utf-8")
        cases += [replace(case, is_borrowed=bool(borrowed)) for case in listed.cases]
        if borrowed:
            print(
                f"{path}: note: borrowed, since the {operator.layout.chip.product} has no list",
                file=sys.stderr,
            )
        if names := ", ".join(map(repr, listed.ignored_columns)):
            print(f"{path}: warning: these columns have no effect: {names}", file=sys.stderr)
    if operator.layout.has_several_operators:
        name = operator.layout.name
        cases = [case for case in cases if same_name(case.cells.get("op_name") or name, name)]
    if not cases:
        where = arguments.cases or f"{arguments.folder}/tests/**/ttk*.csv"
        raise ValueError(f"no cases in {where}; give a list with --cases, or one with --input")
    return choose_cases(cases, arguments.case) if arguments.case else cases


def _command_words(arguments: argparse.Namespace, **changes: object) -> list[str]:
    """The command again, without the options that only say where the results go."""
    options: dict[str, Any] = vars(arguments) | changes
    words = ["test", str(arguments.folder)]
    words += [
        f"--{name.replace('_', '-')}"
        for name in ("fast", "rerun_golden", "check_finite")
        if options[name]
    ]
    for name in (
        *("op", "case", "cases", "encoding", "input", "output", "attr", "range", "golden", "seed"),
        *("timeout", "opbase", "flags", "cores", "ub_bytes", "max_memory", "disable", "soc"),
    ):
        values = options[name] if isinstance(options[name], list) else [options[name]]
        is_default = not options[name] or (name, options[name]) == ("max_memory", _MEMORY_MIB)
        words += [f"--{name.replace('_', '-')}={value}" for value in values if not is_default]
    return words
