"""`asctwin quantize-model`."""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from asctwin.cli.common import ExitCode, Subparsers, positive_count

if TYPE_CHECKING:
    from asctwin.accuracy import Accuracy
    from asctwin.models.conversion import Conversion

# More would only wait for one another: for Python, and for the lock of the file that they write.
_MOST_THREADS = 4


def register(subparsers: Subparsers) -> None:
    parser = subparsers.add_parser(
        "quantize-model",
        help="quantize a Hugging Face model folder",
        description="Quantizes the weights of a model's linear layers, and writes a folder that "
        "transformers or vLLM loads. Norms, embeddings and the head stay as they are.",
        epilog="A PATTERN is the name of a tensor or a module, or its end, and may have * and ?.",
        allow_abbrev=False,
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument(
        "-o", "--output", metavar="OUT", type=Path, required=True, help="a new or empty folder"
    )
    parser.add_argument(
        "--scheme", choices=("w8a8-int8", "w8a8-fp8", "mxfp8", "mxfp4"), required=True
    )
    parser.add_argument(
        "--layout",
        choices=("compressed-tensors", "modelslim"),
        default="compressed-tensors",
        help="default: compressed-tensors; modelslim is for vllm-ascend",
    )
    for flag, summary in (("--include", "quantize these too"), ("--exclude", "leave these")):
        parser.add_argument(
            flag, metavar="PATTERN", action="append", default=[], help=f"{summary}; may be repeated"
        )
    parser.add_argument("--scale-rule", choices=("floor", "ceil"), help="of mxfp8; default: floor")
    parser.add_argument(
        "--worst", metavar="N", type=positive_count, default=5, help="tensors to show; default: 5"
    )
    parser.add_argument("--threads", metavar="N", type=positive_count, help="default: up to 4")
    parser.set_defaults(handler=_quantize_model)


def _size(nbytes: int) -> str:
    if nbytes >= 1e9:
        return f"{nbytes / 1e9:.2f} GB"
    return f"{nbytes / 1e6:.1f} MB" if nbytes >= 1e6 else f"{nbytes / 1e3:.1f} kB"


def _summary(conversion: "Conversion", accuracies: dict[str, "Accuracy"], worst: int) -> str:
    from asctwin.accuracy import table
    from asctwin.models.selection import listed

    before, after = conversion.bytes_before, conversion.bytes_after
    lines = [
        f"Quantized {len(accuracies)} of {len(conversion.model.tensors)} tensors: "
        f"{_size(before)} became {_size(after)} ({after / before:.0%})"
    ]
    left = defaultdict(list)
    for matrix, reason in conversion.selection.left.items():
        left[reason].append(matrix.name)
    lines += [f"Left ({reason}): {listed(names)}" for reason, names in sorted(left.items())]
    if others := [path.name for path in conversion.model.other_weights]:
        lines.append(f"Not copied (other weights): {listed(others)}")
    ranked = sorted(accuracies.items(), key=lambda item: -item[1].relative_error)[:worst]
    rows = [[name, *accuracy.cells()[1:]] for name, accuracy in ranked]
    return "\n".join([*lines, table(["Worst tensors", "RMS error", "SQNR", "cosine"], rows)])


def _quantize_model(arguments: argparse.Namespace) -> int:
    from tqdm import tqdm

    from asctwin.files.atomic import new_folder
    from asctwin.host import num_threads, set_num_threads
    from asctwin.models.conversion import Conversion
    from asctwin.models.folder import open_model
    from asctwin.models.layouts import LAYOUTS
    from asctwin.models.schemes import SCHEMES

    scheme = SCHEMES[arguments.scheme]
    if arguments.scale_rule:
        if not scheme.is_mx or (arguments.scale_rule == "ceil" and scheme.name != "mxfp8"):
            raise ValueError(f"{scheme.name} does not take --scale-rule {arguments.scale_rule}")
        scheme = replace(scheme, scale_rule=arguments.scale_rule)
    layout = LAYOUTS[arguments.layout](scheme)
    conversion = Conversion(
        open_model(arguments.folder), layout, arguments.include, arguments.exclude
    )
    threads = num_threads()
    set_num_threads(1)  # The pieces are shared out instead.
    try:
        # A log gets a line now and then, and a terminal a moving bar.
        with (
            new_folder(arguments.output) as folder,
            tqdm(
                desc=scheme.name,
                total=conversion.bytes_before,
                unit="B",
                unit_scale=True,
                mininterval=0.1 if sys.stderr.isatty() else 10,
            ) as progress,
        ):
            team = arguments.threads or min(threads, _MOST_THREADS)
            accuracies = conversion.write(folder, team, progress.update)
    finally:
        set_num_threads(threads)
    print(_summary(conversion, accuracies, arguments.worst))
    return ExitCode.OK
