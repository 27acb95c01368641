"""The options of `asctwin test`. The pytest plugin takes those of `add_shared_options`."""

import argparse
import re
from pathlib import Path

from asctwin.cli.common import positive_count, positive_number, report_path

# With any of these, even one operator is tested as a repository is.
REPOSITORY_OPTIONS = (
    *("jobs", "case_timeout", "case_memory", "shard", "changed", "rerun_failed", "exclude"),
    *("baseline", "update_baseline"),
)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "folder",
        type=Path,
        nargs="+",
        metavar="PATH",
        help="an operator's folder, with op_host and op_kernel in it, or one with many beneath it",
    )
    add("--op", metavar="NAME", help="which operator, if there are several")
    add("--case", action="append", metavar="NAME", help="only this case; * and ? match")
    add("--cases", type=Path, metavar="LIST", help="CSV or JSON (default: tests/**/ttk*.csv)")
    add("--golden", type=Path, metavar="PY", help="default: tests/assets/golden.py")
    add("--gdb", action="store_true", help="build the kernel with -O0 -g, and start in gdb")
    many = add_shared_options(parser)

    add = many.add_argument
    add(
        "-j", "--jobs", type=positive_count, metavar="N", help="at once (default: one for each CPU)"
    )
    add("--shard", type=_shard, metavar="I/N", help="only the Ith of N shares of the operators")
    add("--changed", metavar="REV", help="only those that the changes since REV can reach")
    add("--rerun-failed", action="store_true", help="only the cases that last went wrong")
    add("--exclude", action="append", metavar="FOLDER", help="a name or a path; * and ? match")
    add("--update-baseline", action="store_true", help="put this run's problems in --baseline")

    add = parser.add_argument_group("results").add_argument
    add("--junit", type=Path, metavar="XML", help="also write the results here")
    add(
        "--report",
        type=report_path,
        action="append",
        metavar="FILE",
        help="write a report: .html, .sarif or .json",
    )
    add("--coverage", type=Path, metavar="INFO", help="write the lines and keys reached, for lcov")
    add("--all-keys", action="store_true", help="list every key that no case reached")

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


def add_shared_options(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    """Returns the group of the options for many operators."""
    add = parser.add_argument_group("cases").add_argument
    add("--explore", type=positive_count, metavar="N", help="also run N cases at awkward sizes")
    add("--seed", type=int, default=0, metavar="N", help="of inputs and exploring (default: 0)")
    add("--set", action="append", metavar="COLUMN=CELL", help="replace that cell in each case")
    add("--encoding", metavar="NAME", help="of the case list, such as gbk (default: utf-8)")
    add("--no-golden", action="store_true", help="only run the cases under the checker")
    add("--rerun-golden", action="store_true", help="even if its outputs are in the cache")
    add(
        "--max-memory",
        type=positive_number,
        default=1024,
        metavar="MIB",
        help="skip a case whose tensors and workspace are larger (default: 1024)",
    )
    add("--timeout", type=positive_number, metavar="SECONDS", help="limit each tiling and launch")
    add("--profile", action="store_true", help="predict each case's time on the card")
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

    add = parser.add_argument_group("building and the device").add_argument
    add("--soc", metavar="CHIP", help="such as Ascend910B4 (default: the newest that is declared)")
    add("--fast", action="store_true", help="no checks, and all of this machine's threads")
    add("--opbase", type=Path, metavar="FOLDER", help="default: opbase, beside the repository")
    add("--flags", default="", metavar="TEXT", help="options of `asctwin cc`: --flags='-O0 -DX'")
    add("--cores", type=positive_count, metavar="N", help="vector cores (default: the chip's)")
    add("--ub-bytes", type=positive_count, metavar="N", help="UB size (default: the chip's)")
    add("--deterministic", action="store_true", help="tell the tiling that this mode is on")

    many = parser.add_argument_group("many operators")
    add = many.add_argument
    add(
        "--case-timeout",
        type=positive_number,
        metavar="SECONDS",
        help="end a case that takes longer, with its builds and its golden (default: 600)",
    )
    add(
        "--case-memory",
        type=positive_number,
        metavar="MIB",
        help="end a case whose process takes more (default: each job's share of the machine)",
    )
    add("--baseline", type=Path, metavar="JSON", help="the known problems, which do not fail")
    return many


def _shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"needs I/N with I from 1 to N, as in 2/8, not {text}")
    return int(match[1]), int(match[2])
