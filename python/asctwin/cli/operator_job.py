"""Runs an operator over the chosen tensors of a file, with one of them in memory at a time."""

import argparse
import re
import shlex
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from asctwin._arrays import Array
from asctwin.cli import row_scales
from asctwin.cli.common import ExitCode
from asctwin.cli.operator_call import OperatorCall
from asctwin.cli.row_scales import SCALE_SUFFIX, note_path, scales_path
from asctwin.files.atomic import protect_inputs, replacing
from asctwin.files.containers import (
    describe_names,
    format_of,
    has_names,
    open_tensors,
    write_single,
)
from asctwin.files.safetensors_file import write_safetensors
from asctwin.files.tensor import ForeignLayout, Layout
from asctwin.host import set_num_threads
from asctwin.plan import explain


class _Job:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.call = OperatorCall(arguments)
        self.path: Path = arguments.input
        self.has_names = has_names(self.path)
        if arguments.tensor and not self.has_names:
            raise ValueError(
                f"--tensor is for safetensors and .npz files, and {self.path} is not one"
            )
        self.file, self.chosen = open_tensors(
            self.path, arguments.tensor, arguments.input_dtype, arguments.shape
        )
        self.used_scales: set[str] = set()
        if self.call.takes_stored_scales:
            self.used_scales = {name + SCALE_SUFFIX for name in self.chosen}
            self.chosen = [name for name in self.chosen if name not in self.used_scales]
        if len(self.chosen) != 1 and not arguments.tensor:
            raise ValueError(f"{self.path}: choose with --tensor; {describe_names(self.file)}")

    @contextmanager
    def _naming(self, name: str) -> Iterator[None]:
        try:
            yield
        except (ValueError, TypeError) as error:
            message = str(error)
            # NumPy's default dtypes, which the card's operators do not take.
            if isinstance(error, TypeError) and re.search(r": the input is (float|int)64", message):
                path = shlex.quote(str(self.path))
                message += f". Convert it with `asctwin cast {path} --dtype float32 -o OUT`"
            if self.has_names and not message.startswith(str(self.path)):
                message = f"tensor {name!r}: {message}"
            raise ValueError(message) from None

    def _inputs_to_keep(self, output: Path) -> list[Path]:
        """To name IN as OUT is to ask for it to be replaced."""
        inputs = [self.path, *(path for path, _ in self.call.value_files.values())]
        if self.call.takes_stored_scales and not self.has_names:
            inputs.append(scales_path(self.path))
        if output.resolve() != self.path.resolve():
            return inputs
        return [path for path in inputs if path.resolve() != output.resolve()]

    def _divides_by(self, scales: Path, name: str = "") -> bool:
        """Then those are the result's own scales."""
        path, detail = self.call.value_files.get("scale", (Path(), ""))
        is_same = path.resolve() == scales.resolve() and name in ("", detail)
        return self.call.name == "quantize" and is_same

    def layouts(self, name: str) -> list[Layout]:
        with self._naming(name):
            return self.call.result_layouts(self.file.layout(name))

    def results(self, name: str) -> list[Array]:
        with self._naming(name):
            scales = None
            if self.call.takes_stored_scales:
                scales = row_scales.stored_scales(self.file, name).load()
            return self.call.apply(self.file, name, scales)

    def print_plans(self) -> None:
        for name in self.chosen:
            with self._naming(name):
                options = self.call.options(self.file.layout(name))
                plan = explain(self.call.function, self.file.tensors[name].load(), **options)
            print(f"tensor     {name!r}\n{plan}\n" if self.has_names else plan)

    def write_plain_files(self, paths: list[Path]) -> None:
        if len(self.chosen) != 1:
            raise ValueError(f"{len(self.chosen)} tensors match, and {paths[0]} can hold only one")
        layouts = self.layouts(self.chosen[0])
        result, scales = paths[0], scales_path(paths[0])
        protect_inputs(paths[1:], [self.path])
        keeps_scales = self.call.keeps_values and result.resolve() == self.path.resolve()
        has_own_scales = self._divides_by(scales) or scales.resolve() in map(Path.resolve, paths)
        needs_note = scales.is_file() and not (keeps_scales or has_own_scales)
        notes = [note_path(result)] if needs_note else []
        with replacing([*paths, *notes], self._inputs_to_keep(result)) as files:
            for parts in zip(files, paths, layouts, self.results(self.chosen[0]), strict=False):
                write_single(*parts)
            if needs_note:
                files[-1].write(row_scales.note_for(result))
        if has_own_scales:
            note_path(result).unlink(missing_ok=True)

    def _metadata(self, carried_over: Container[str]) -> dict[str, str]:
        if self.call.keeps_values:
            return self.file.metadata
        return row_scales.without_notes(self.file.metadata, self.chosen) | {
            row_scales.NOTE_KEY + name: f"{name}{SCALE_SUFFIX} does not belong to this tensor"
            for name in self.chosen
            if name + SCALE_SUFFIX in carried_over
            and not self._divides_by(self.path, name + SCALE_SUFFIX)
        }

    def write_named_file(self, path: Path) -> None:
        """The tensors that were not chosen, and the metadata, carry over."""
        tensors = {n: t for n, t in self.file.tensors.items() if n not in self.used_scales}
        layouts: dict[str, Layout | ForeignLayout] = {n: t.layout for n, t in tensors.items()}
        for name in self.chosen:
            if self.call.gives_row_scales and name + SCALE_SUFFIX in tensors:
                raise ValueError(
                    f"{self.path}: the row scales would replace {name + SCALE_SUFFIX!r}"
                )
            layouts.update(zip((name, name + SCALE_SUFFIX), self.layouts(name), strict=False))

        def arrays() -> Iterator[tuple[str, Array]]:
            chosen = set(self.chosen)
            for name, tensor in tensors.items():
                if name in chosen:
                    yield from zip((name, name + SCALE_SUFFIX), self.results(name), strict=False)
                else:
                    yield name, tensor.load()
                progress.update(tensor.layout.nbytes)

        total = sum(tensor.layout.nbytes for tensor in tensors.values())
        with (
            tqdm(total=total, unit="B", unit_scale=True, disable=None, delay=0.5) as progress,
            replacing([path], self._inputs_to_keep(path)) as (file,),
        ):
            write_safetensors(file, layouts, self._metadata(tensors), arrays())


def run_operator(arguments: argparse.Namespace) -> int:
    if "threads" in arguments:
        set_num_threads(arguments.threads)
    job = _Job(arguments)
    if "explain" in arguments:
        job.print_plans()
    if "output" not in arguments:
        return ExitCode.OK
    output: Path = arguments.output
    scale_out: Path | None = getattr(arguments, "scale_out", None)
    formats = [format_of(path) for path in (output, scale_out) if path]
    if "npz" in formats:
        raise ValueError(".npz files are only read; write .safetensors, .npy or .bin")
    named = [name == "safetensors" for name in formats]
    if scale_out and not job.call.gives_row_scales:
        raise ValueError("--scale-out is for dynamic mode; static mode finds no scales")
    if scale_out and any(named):
        raise ValueError(
            "--scale-out is for .npy and .bin files; a safetensors OUT holds its scales"
        )
    if named[0]:
        job.write_named_file(output)
    elif job.call.gives_row_scales:
        job.write_plain_files([output, scale_out or scales_path(output)])
    else:
        job.write_plain_files([output])
    return ExitCode.OK
