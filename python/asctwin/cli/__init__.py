"""The `asctwin` command.

Each command group is a module with `register(subparsers)`, which adds its parsers and gives each a
`handler` default: a function from the parsed arguments to an exit code. A group imports NumPy and
_core inside its handlers, so that the other commands do not wait for them.
"""

import argparse
import importlib
import io
import signal
import sys
from collections.abc import Sequence

from asctwin.cli.common import ExitCode

_COMMAND_GROUPS = (
    "operators",
    "models",
    "compare",
    "kernels",
    "toolkit",
    "projects",
    "cache",
    "debugger",
    "folders",
)


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"asctwin {version('asctwin')}")
        parser.exit()


def _make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="asctwin",
        description="An Ascend NPU on an ordinary CPU.",
        epilog="Exit codes: 0 fine; 1 a finding or a mismatch; 2 bad usage or input.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version")
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for group in _COMMAND_GROUPS:
        importlib.import_module(f"{__name__}.{group}").register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command. A ValueError, TypeError or OSError from it is reported as bad input."""
    arguments = _make_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")  # for a name that the locale lacks
    try:
        return int(arguments.handler(arguments))
    except (ValueError, TypeError, OSError) as error:
        print(f"asctwin {arguments.command}: error: {error}", file=sys.stderr)
        return ExitCode.BAD_INPUT
    except MemoryError as error:
        detail = f": {error}" if str(error) else ""
        print(f"asctwin {arguments.command}: error: out of memory{detail}", file=sys.stderr)
        return ExitCode.BAD_INPUT
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
