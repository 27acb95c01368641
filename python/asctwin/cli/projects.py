"""`asctwin project`: the steps that an operator project's build, and its package, run."""

import argparse
import json
import os
import sys
from pathlib import Path

from asctwin.cli.common import ExitCode, Subparsers


def register(subparsers: Subparsers) -> None:
    summary = "the steps that the npu_op_* commands of CMake run"
    parser = subparsers.add_parser("project", help=summary, description=summary)
    steps = parser.add_subparsers(metavar="STEP", required=True)
    for handler, summary, paths in (
        (_generate, "write the aclnn entries of the operators in some sources", ["stem"]),
        (_stage, "gather a package", ["declarations", "package"]),
        (_pack, "write a package's .run file", ["package", "folder"]),
        (_kernel, "build the kernel that standard input asks for, and print its path", ["record"]),
    ):
        step = steps.add_parser(handler.__name__[1:], help=summary, description=summary)
        step.set_defaults(handler=handler)
        for path in paths:
            step.add_argument(path, type=Path)
        if handler is _generate:
            step.add_argument("--own-package", default="", metavar="FOLDER")
            step.add_argument("words", nargs="+", help="compiler options and sources, after --")


def _generate(arguments: argparse.Namespace) -> int:
    from asctwin.toolkit.generated import Generated, generate

    generate(Generated(arguments.stem), arguments.words, arguments.own_package)
    return ExitCode.OK


def _stage(arguments: argparse.Namespace) -> int:
    from asctwin.toolkit.declarations import Declarations
    from asctwin.toolkit.package import stage_package

    stage_package(Declarations.read(arguments.declarations), arguments.package)
    return ExitCode.OK


def _pack(arguments: argparse.Namespace) -> int:
    from asctwin.toolkit.installer import write_installer

    print(f"Wrote {write_installer(arguments.package, arguments.folder)}")
    return ExitCode.OK


def _kernel(arguments: argparse.Namespace) -> int:
    from asctwin.toolkit.packaged_kernel import build_kernel

    sys.stdout.buffer.write(os.fsencode(build_kernel(arguments.record, json.load(sys.stdin))))
    return ExitCode.OK
