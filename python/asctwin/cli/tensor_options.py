"""The options that say how to read a tensor file."""

import argparse
import re

# NumPy takes these three for Python's numbers, which are twice as wide as C's.
_C_TYPES = {"float": "float32", "int": "int32", "uint": "uint32"}


def dtype_option(text: str) -> str:
    """A dtype as it is spelled on the command line, where C's names mean what they do in C."""
    name = text.removesuffix("_t")
    return _C_TYPES.get(name, name)


def _shape(text: str) -> tuple[int, ...]:
    try:
        shape = tuple(int(part) for part in re.split(r"[,xX\s]+", text.strip("()[] ")) if part)
    except ValueError:
        shape = (-2,)
    if min(shape, default=0) < -1 or shape.count(-1) > 1:
        raise argparse.ArgumentTypeError(
            f"expected extents such as 8,4096 or -1,4096; got {text!r}"
        )
    return shape


def add_tensor_options(parser: argparse.ArgumentParser) -> None:
    # argparse would take -1e-3, -inf and -1,4096 for options.
    parser._negative_number_matcher = re.compile(r"-(\d|\.\d|inf)", re.IGNORECASE)
    group = parser.add_argument_group("reading files (.npy, .npz, .safetensors or raw .bin)")
    group.add_argument(
        "--tensor",
        metavar="PATTERN",
        action="append",
        default=[],
        help="tensors of a safetensors or .npz file, by name or with * and ?; may be repeated",
    )
    group.add_argument(
        "--input-dtype",
        "--source",
        metavar="DTYPE",
        type=dtype_option,
        help="the dtype of a raw file, or of the codes that an array holds",
    )
    group.add_argument("--shape", type=_shape, help="the shape of a raw file, such as -1,4096")
