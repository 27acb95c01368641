"""The parsers of the operator commands. An option has the name of the Python argument it sets."""

import argparse
from pathlib import Path
from typing import Any

from asctwin.cli.common import Subparsers
from asctwin.cli.tensor_options import add_tensor_options, dtype_option

_VALUES = """\
A VALUE is a number, a list such as 0.5,2,4, or a file: FILE.npy, FILE.npz:NAME,
FILE.safetensors:NAME or FILE.bin:DTYPE."""


def _axis(text: str) -> int | None:
    return None if text.lower() == "none" else int(text)


_axis.__name__ = "axis"  # argparse shows it for a bad value.

_OPTIONS: dict[str, dict[str, Any]] = {
    "scale": {"metavar": "VALUE", "help": "one scale, or one per index of the axis"},
    "scales": {"metavar": "FILE", "help": "the e8m0 scales; default: those stored beside y"},
    "zero_point": {"metavar": "VALUE", "help": "one zero point, or one per scale"},
    "offset": {"metavar": "VALUE", "help": "one offset, or one per scale"},
    "lo": {"metavar": "VALUE", "help": "the lower bound"},
    "hi": {"metavar": "VALUE", "help": "the upper bound"},
    "dtype": {"type": dtype_option, "help": "the result's dtype"},
    "rounding": {"help": "rint, round, floor, ceil, trunc, odd or hybrid"},
    "saturate": {"action": argparse.BooleanOptionalAction, "help": "default: only to integers"},
    "axis": {"type": _axis, "help": "the axis that the scales follow, or that shares them"},
    "group_size": {"metavar": "N", "type": int, "help": "elements along the axis to each scale"},
    "block_size": {"metavar": "N", "type": int, "help": "a multiple of 32; default: 32"},
    "scale_rule": {"choices": ("floor", "ceil"), "help": "default: floor"},
    "sqrt_mode": {"action": "store_true", "help": "multiply by the scale's square"},
    "mode": {"choices": ("dynamic", "static"), "help": "default: dynamic"},
    "approximate": {"choices": ("none", "tanh"), "help": "the form of GELU; default: none"},
    "scale_out": {
        "metavar": "FILE",
        "type": Path,
        "help": "where the scales go; default: OUT's or the tensor's name plus _scale",
    },
}

# command: (Python function, summary, required options, other options)
_COMMANDS = {
    "gelu-quant": (
        "gelu_quant",
        "GELU, then dynamic or static quantization",
        "",
        "scale offset mode approximate dtype rounding scale_out",
    ),
    "quantize": ("quantize", "round(x / scale + zero_point)", "scale", "zero_point dtype axis"),
    "ascend-quant": (
        "ascend_quant",
        "round(x * scale + offset)",
        "scale",
        "offset dtype axis rounding sqrt_mode",
    ),
    "dynamic-quant": (
        "dynamic_quant",
        "quantize with a scale found per row or group",
        "",
        "dtype axis group_size rounding scale_out",
    ),
    "mx-quant": (
        "mx_quant",
        "quantize to MXFP8 or MXFP4, with a power-of-two scale per block",
        "",
        "dtype axis block_size rounding scale_rule scale_out",
    ),
    "mx-dequantize": ("mx_dequantize", "y * its block's scale", "", "scales axis block_size dtype"),
    "dequantize": (
        "dequantize",
        "(y - zero_point) * scale; by default of each tensor with scales stored beside it",
        "",
        "scale zero_point axis group_size dtype",
    ),
    "cast": ("cast", "convert to another dtype, rounding once", "dtype", "rounding saturate"),
    "floor": ("floor", "round toward -infinity", "", ""),
    "clip": ("clip_by_value", "max(min(x, hi), lo)", "lo hi", ""),
    "clamp": ("clamp", "min(max(x, lo), hi)", "", "lo hi"),
}


def register(subparsers: Subparsers) -> None:
    for command, (function, summary, required, optional) in _COMMANDS.items():
        parser = subparsers.add_parser(
            command,
            help=summary,
            description=summary,
            epilog=_VALUES,
            allow_abbrev=False,
            argument_default=argparse.SUPPRESS,  # Leaves each default to the Python function.
        )
        has_kernel = function not in ("cast", "dequantize")
        parser.add_argument("input", metavar="IN", type=Path)
        parser.add_argument("-o", "--output", metavar="OUT", type=Path, required=not has_kernel)
        for name in (*required.split(), *optional.split()):
            flag = "--" + name.replace("_", "-")
            parser.add_argument(flag, required=name in required.split(), **_OPTIONS[name])
        add_tensor_options(parser)
        _add_execution_options(parser, has_kernel)
        parser.set_defaults(handler=_run, function=function, input_dtype=None, shape=None)


def _add_execution_options(parser: argparse.ArgumentParser, has_kernel: bool) -> None:
    group = parser.add_argument_group("execution")
    group.add_argument("--threads", metavar="N", type=int, help="default: all CPUs")
    if has_kernel:
        group.add_argument("--engine", choices=("host", "device"), help="default: host")
        group.add_argument(
            "--explain", action="store_true", help="print the device engine's plan; needs no OUT"
        )
        group.add_argument("--cores", metavar="N", type=int, help="of the modelled device")
        group.add_argument("--ub-bytes", metavar="N", type=int, help="of the modelled device")


def _run(arguments: argparse.Namespace) -> int:
    if "output" not in arguments and "explain" not in arguments:
        raise ValueError("give -o/--output, --explain or both")
    from asctwin.cli.operator_job import run_operator

    return run_operator(arguments)
