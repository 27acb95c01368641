"""What the command groups share."""

import argparse
from enum import IntEnum
from typing import TypeAlias

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


class ExitCode(IntEnum):
    OK = 0
    FINDING = 1
    BAD_INPUT = 2
