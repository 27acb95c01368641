"""What the command groups share."""

import argparse
import math
from enum import IntEnum
from pathlib import Path
from typing import TypeAlias

from asctwin.report import SUFFIXES as REPORT_SUFFIXES

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


class ExitCode(IntEnum):
    OK = 0
    FINDING = 1
    BAD_INPUT = 2


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"needs a positive number, not {text}")
    return float(text)


def positive_count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"needs a positive whole number, not {text}")
    return int(text)


def report_path(text: str) -> Path:
    path = Path(text)
    # This also keeps `--report kernel.asc` from replacing a source.
    if path.suffix not in REPORT_SUFFIXES or path.is_dir():
        raise argparse.ArgumentTypeError(
            f"needs a file name ending in .html or .json, or in .sarif, not {text}"
        )
    if not path.absolute().parent.is_dir():
        raise argparse.ArgumentTypeError(f"no such folder: {path.parent}")
    return path
