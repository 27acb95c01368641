"""`asctwin compare`."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING

from asctwin.cli.common import ExitCode, Subparsers
from asctwin.cli.tensor_options import add_tensor_options, dtype_option

if TYPE_CHECKING:
    from asctwin.files.tensor import TensorFile


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, 0 or more; got {text!r}")
    return int(text)


def _bound(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"expected a finite number, 0 or more; got {text!r}")
    return float(text)


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "compare",
        help="compare a result with what was wanted",
        description="Compares two files of tensors. Without a tolerance, elements must be "
        "identical; any NaN equals any NaN. A raw file takes the other file's dtype and shape.",
        allow_abbrev=False,
    )
    parser.add_argument("got", metavar="GOT", type=Path)
    parser.add_argument("want", metavar="WANT", type=Path)
    parser.add_argument("--ulp", type=_count, help="allow this many steps of GOT's dtype")
    parser.add_argument("--rtol", type=_bound, help="allow |got - want| <= atol + rtol * |want|")
    parser.add_argument("--atol", type=_bound)
    parser.add_argument("--worst", type=_count, default=5, help="mismatches to show; default: 5")
    parser.add_argument(
        "--table", action="store_true", help="print only the table of each tensor's error"
    )
    add_tensor_options(parser)
    parser.add_argument(
        "--want-dtype", metavar="DTYPE", type=dtype_option, help="where WANT's differs from GOT's"
    )
    parser.set_defaults(handler=_compare)


def _open_both(arguments: argparse.Namespace) -> list[tuple["TensorFile", list[str]]]:
    from asctwin.files.containers import format_of, open_tensors

    paths = [arguments.got, arguments.want]
    dtypes = [arguments.input_dtype, arguments.want_dtype or arguments.input_dtype]
    shape = arguments.shape
    opened: dict[int, tuple[TensorFile, list[str]]] = {}
    for side in sorted((0, 1), key=lambda side: format_of(paths[side]) == "raw"):
        is_raw = format_of(paths[side]) == "raw"
        if is_raw and opened and len((other := opened[1 - side])[1]) == 1:
            layout = other[0].layout(other[1][0])
            dtypes[side], shape = dtypes[side] or layout.dtype, layout.shape
        opened[side] = open_tensors(paths[side], arguments.tensor, dtypes[side], shape)
    return [opened[0], opened[1]]


def _compare(arguments: argparse.Namespace) -> int:
    from asctwin.cli.verdicts import error_table, judge
    from asctwin.comparison import Tolerance
    from asctwin.files.containers import describe_names, has_names

    (got, got_names), (want, want_names) = _open_both(arguments)
    if (
        has_names(arguments.got)
        and has_names(arguments.want)
        and (len(got_names) != 1 or len(want_names) != 1)
    ):
        pairs = [(name, name) for name in dict.fromkeys(got_names + want_names)]
        if not pairs:
            raise ValueError(f"neither {got.path} nor {want.path} holds a tensor")
    else:
        for file, names in ((got, got_names), (want, want_names)):
            if len(names) != 1:
                raise ValueError(f"{file.path}: choose one with --tensor; {describe_names(file)}")
        pairs = [(got_names[0], want_names[0])]

    tolerance = Tolerance(arguments.ulp, arguments.rtol, arguments.atol)
    verdicts = []
    for pair in pairs:
        verdicts.append(verdict := judge(got, want, pair, tolerance, arguments.worst))
        if not arguments.table:
            print(f"{verdict.name}: {verdict.text}" if len(pairs) > 1 else verdict.text)
    if arguments.table:
        print(error_table(verdicts))
    elif len(pairs) > 1 and any(verdict.has_error for verdict in verdicts):
        print(f"\n{error_table(verdicts)}")
    elif verdict.has_error and math.isfinite(verdict.accuracy.rms_error):
        print(verdict.accuracy)
    return ExitCode.OK if all(verdict.matches for verdict in verdicts) else ExitCode.FINDING
