"""`asctwin gdb`."""

import argparse
import shutil

from asctwin.cli.common import Subparsers


def register(subparsers: Subparsers) -> None:
    summary = "start a program, or a Python that launches kernels, in gdb"
    parser = subparsers.add_parser(
        "gdb",
        help=summary,
        description=f"{summary}. Kernels that Python compiles are built with -O0 -g.",
        epilog="example: asctwin gdb python -m pytest test_add.py",
    )
    parser.add_argument("program", metavar="PROGRAM")
    arguments = parser.add_argument("arguments", metavar="...", nargs=argparse.REMAINDER)
    arguments.required = False
    parser.set_defaults(handler=_debug)


def _debug(arguments: argparse.Namespace) -> int:
    from asctwin.driver.program import debug_program

    program = shutil.which(arguments.program) or shutil.which(f"./{arguments.program}")
    if program is None:
        raise FileNotFoundError(f"no such program: {arguments.program}")
    debug_program([program, *arguments.arguments], {"ASCTWIN_DEBUG": "1"})
