"""`asctwin env`."""

import argparse
import os
import sys
from pathlib import Path

from asctwin.cli.common import ExitCode, Subparsers


def register(subparsers: Subparsers) -> None:
    summary = "print the settings that stand in for the toolkit's set_env.sh"
    parser = subparsers.add_parser(
        "env", help=summary, description=summary, epilog='Use it as: eval "$(asctwin env)"'
    )
    parser.add_argument(
        "--home",
        type=Path,
        metavar="FOLDER",
        help="where to keep the stand-in toolkit (default: under ~/.local/share/asctwin)",
    )
    parser.add_argument(
        "--soc", metavar="CHIP", help="the card for builds and programs that name none"
    )
    parser.set_defaults(handler=_env)


def _env(arguments: argparse.Namespace) -> int:
    from asctwin.arch import card_named, generations
    from asctwin.toolkit.home import default_home, prepare_home, settings

    if arguments.soc is not None and card_named(arguments.soc) is None:
        chips = " or ".join(chip.soc for chip in generations())
        raise ValueError(f"--soc takes {chips}, or one of their parts, not {arguments.soc!r}")
    home = (arguments.home or default_home()).resolve()
    prepare_home(home)
    sys.stdout.buffer.write(os.fsencode(settings(home, arguments.soc)))
    return ExitCode.OK
