"""One operator with its options from the command line, ready to apply to a file's tensors."""

import argparse
import inspect
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from asctwin import operators
from asctwin._arrays import Array
from asctwin.cli.tensor_options import dtype_option
from asctwin.files.blocks import MX_BLOCK_SIZE, ROWS, Blocks
from asctwin.files.containers import FORMATS, describe_names, format_of, has_names, open_tensors
from asctwin.files.tensor import Layout, is_stored_as_codes, known_dtype

_BOUNDS = ("lo", "hi")
_E8M0 = "float8_e8m0fnu"
_VALUES = ("scale", "scales", "zero_point", "offset", *_BOUNDS)


def _number(text: str) -> int | float:
    return int(text) if text.strip().lstrip("+-").isdecimal() and int(text) else float(text)


def _file_and_detail(text: str) -> tuple[Path, str]:
    """Splits FILE, FILE.safetensors:NAME or FILE:DTYPE."""
    for end in (index for index, character in enumerate(text) if character == ":"):
        if Path(text[:end]).suffix.lower() in FORMATS:
            return Path(text[:end]), text[end + 1 :]
    return Path(text), ""


def _load_value(text: str, raw_dtype: str) -> Array:
    path, detail = _file_and_detail(text)
    if has_names(path):
        file, names = open_tensors(path, [detail] if detail else [])
    else:
        # A .npy file cannot name e8m0 either.
        default = raw_dtype if format_of(path) == "raw" or raw_dtype == _E8M0 else None
        file, names = open_tensors(path, dtype=dtype_option(detail) or default)
    if len(names) != 1:
        raise ValueError(f"{text}: name one tensor, as in {path}:NAME; {describe_names(file)}")
    if is_stored_as_codes(file.layout(names[0]).dtype):
        raise TypeError(f"{text} is {file.layout(names[0]).dtype}, which only the input may be")
    return file.tensors[names[0]].load()


def _value(option: str, text: str, x_dtype: str) -> Any:
    if option == "scales":
        return _load_value(text, _E8M0)
    is_bound = option in _BOUNDS
    try:
        numbers = [_number(part) for part in re.split(r"\s*,\s*|\s+", text.strip("[](), "))]
    except ValueError:
        if not any(suffix in text.lower() for suffix in FORMATS):
            flag = option.replace("_", "-")
            raise ValueError(
                f"--{flag} {text!r} is not a number, a list or a tensor file"
            ) from None
        return _load_value(text, x_dtype if is_bound else "float32")
    if len(numbers) == 1:
        return numbers[0]
    if not is_bound:
        return numbers
    # Each number becomes x's dtype by the rule for a lone bound.
    zero = np.zeros((), x_dtype)
    return np.array([operators.clip_by_value(zero, number, number) for number in numbers])


class OperatorCall:
    def __init__(self, arguments: argparse.Namespace) -> None:
        given = vars(arguments)
        self.name: str = arguments.function
        self.function: Callable[..., Any] = getattr(operators, self.name)
        self._parameters = inspect.signature(self.function).parameters
        self._options = {name: given[name] for name in self._parameters if name in given}
        if figures := {name: given[name] for name in operators.Platform._fields if name in given}:
            self._options["platform"] = operators.Platform(**figures)
        self.gives_scales = self.name in ("dynamic_quant", "mx_quant") or (
            self.name == "gelu_quant" and given.get("mode") != "static"
        )
        self.undoes = self.name in ("dequantize", "mx_dequantize")
        self.takes_stored_scales = self.undoes and not given.keys() & {"scale", "scales"}
        self.keeps_values = self.name in ("cast", "floor", "clip_by_value", "clamp")
        self.value_files = {
            name: _file_and_detail(given[name])
            for name in _VALUES
            if any(suffix in given.get(name, "").lower() for suffix in FORMATS)
        }
        self._options_by_dtype: dict[str, dict[str, Any]] = {}
        if given.get("axis", 0) is None and self.name in (
            "dynamic_quant",
            "mx_quant",
            "mx_dequantize",
        ):
            raise ValueError("--axis needs a number")

    def blocks(self, stored: Blocks = ROWS) -> Blocks:
        """Which elements share a scale: as the options say, or else as `stored`."""
        given = self._options
        if self.name.startswith("mx_") or stored.kind == "mx":
            stored = stored if stored.kind == "mx" else Blocks("mx", -1, MX_BLOCK_SIZE)
            size = given.get("block_size", given.get("group_size", stored.size))
            axis = given.get("axis", stored.axis)
            return Blocks("mx", -1 if axis is None else axis, size)
        if self.name == "dynamic_quant" or "group_size" in given:
            axis = given.get("axis", stored.axis)
            return Blocks("dynamic", -1 if axis is None else axis, given.get("group_size"))
        return stored

    def options(self, x: Layout) -> dict[str, Any]:
        """The keyword arguments for an input like `x`."""
        if x.dtype not in self._options_by_dtype:
            if "source" not in self._parameters and is_stored_as_codes(x.dtype):
                raise TypeError(f"{self.name} does not take {x.dtype}")
            source = {"source": x.dtype} if "source" in self._parameters else {}
            self._options_by_dtype[x.dtype] = source | {
                name: _value(name, value, x.dtype) if name in _VALUES else value
                for name, value in self._options.items()
            }
        return self._options_by_dtype[x.dtype]

    def result_layouts(self, x: Layout) -> list[Layout]:
        """The result's, and then that of the scales if there are any."""
        options = self.options(x)
        dtype = x.dtype
        if "dtype" in self._parameters:
            dtype = known_dtype(options.get("dtype", self._parameters["dtype"].default))
        bounds = [np.shape(options[name]) for name in _BOUNDS if name in options]
        result = Layout(dtype, np.broadcast_shapes(x.shape, *bounds))
        if not self.gives_scales:
            return [result]
        return [result, self.blocks().scales_of(x.shape) if x.shape else Layout("float32", ())]

    def bound(
        self, x: Layout, stored: tuple[Array, Blocks] | None
    ) -> tuple[Callable[..., Any], dict[str, Any]]:
        """The function and its options, given the scales that are stored with x."""
        options = self.options(x)
        if stored is None:
            if "scales" in options and options["scales"].ndim == 1:  # as a raw file is
                shape = self.blocks().scales_of(x.shape).shape
                if options["scales"].size == math.prod(shape):
                    options = options | {"scales": options["scales"].reshape(shape)}
            return self.function, options
        scales, blocks = stored
        if blocks.kind == "mx":
            if "zero_point" in options:
                raise ValueError("an MX tensor takes no --zero-point")
            options = {name: value for name, value in options.items() if name != "group_size"}
            found = {"scales": scales, "axis": blocks.axis, "block_size": blocks.size}
            return operators.mx_dequantize, options | found
        # Another --axis than the one that shares a scale is the one that the scales follow.
        own_axis = (None, blocks.axis, blocks.axis + len(x.shape), blocks.axis - len(x.shape))
        if blocks == ROWS or (blocks.size is None and options.get("axis") not in own_axis):
            return self.function, {"scale": scales, "axis": None} | options
        blocks.scales_of(x.shape)  # It checks the axis.
        size = blocks.size or max(x.shape[blocks.axis], 1)
        return self.function, options | {"scale": scales, "axis": blocks.axis, "group_size": size}
