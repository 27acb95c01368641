"""Runs an operator over the chosen tensors of a file, with one of them in memory at a time."""

import argparse
import re
import shlex
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from asctwin._arrays import Array
from asctwin.cli import stored_scales
from asctwin.cli.common import ExitCode
from asctwin.cli.operator_call import OperatorCall
from asctwin.cli.stored_scales import SCALE_SUFFIX, blocks_path, note_path, scales_path
from asctwin.files.atomic import protect_inputs, replacing
from asctwin.files.blocks import BLOCKS_KEY, ROWS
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
        self.result_names = {name: name for name in self.chosen}
        self.used_scales: set[str] = set()
        found = []
        if self.call.takes_stored_scales:
            if self.has_names and not arguments.tensor:
                found = stored_scales.quantized_names(self.file)
            names = {
                name: stored_scales.restored_name(self.file, name) for name in found or self.chosen
            }
            self.used_scales = {name + SCALE_SUFFIX for name in names.values()}
            self.result_names = {
                old: new for old, new in names.items() if old not in self.used_scales
            }
            self.chosen = list(self.result_names)
        if len(self.chosen) != 1 and not arguments.tensor and not found:
            none = "no tensor has scales beside it, so " if self.call.takes_stored_scales else ""
            raise ValueError(
                f"{self.path}: {none}choose with --tensor; {describe_names(self.file)}"
            )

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

    def _bound_call(self, name: str) -> tuple[Callable[..., Any], dict[str, Any]]:
        stored = None
        if self.call.takes_stored_scales:
            blocks = self.call.blocks(stored_scales.stored_blocks(self.file, name))
            stored = stored_scales.scales_of(self.file, name, blocks).load(), blocks
        return self.call.bound(self.file.layout(name), stored)

    def _blocks_note(self, name: str) -> str | None:
        """Row scales need none, so that the first release reads such a result too."""
        blocks = self.call.blocks()
        rows = (ROWS, replace(ROWS, axis=len(self.file.layout(name).shape) - 1))
        return blocks.note() if self.call.gives_scales and blocks not in rows else None

    def results(self, name: str) -> list[Array]:
        with self._naming(name):
            function, options = self._bound_call(name)
            results = function(self.file.tensors[name].load(), **options)
        return [r for r in results if r is not None] if isinstance(results, tuple) else [results]

    def print_plans(self) -> None:
        for name in self.chosen:
            with self._naming(name):
                function, options = self._bound_call(name)
                plan = explain(function, self.file.tensors[name].load(), **options)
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
        notes = {note_path(result): stored_scales.note_for(result)} if needs_note else {}
        if blocks_note := self._blocks_note(self.chosen[0]):
            notes[blocks_path(result)] = f"{blocks_note}\n".encode()
        with replacing([*paths, *notes], self._inputs_to_keep(result)) as files:
            for parts in zip(files, paths, layouts, self.results(self.chosen[0]), strict=False):
                write_single(*parts)
            for file, note in zip(files[len(paths) :], notes.values(), strict=True):
                file.write(note)
        if not blocks_note and not keeps_scales:
            blocks_path(result).unlink(missing_ok=True)
        if has_own_scales:
            note_path(result).unlink(missing_ok=True)

    def _metadata(self, carried_over: Container[str]) -> dict[str, str]:
        if self.call.keeps_values:
            return self.file.metadata
        blocks = {BLOCKS_KEY + n: note for n in self.chosen if (note := self._blocks_note(n))}
        return (
            stored_scales.without_notes(self.file.metadata, self.chosen)
            | blocks
            | {
                stored_scales.NOTE_KEY
                + name: f"{name}{SCALE_SUFFIX} does not belong to this tensor"
                for name in self.chosen
                if name + SCALE_SUFFIX in carried_over
                and not self._divides_by(self.path, name + SCALE_SUFFIX)
            }
        )

    def write_named_file(self, path: Path) -> None:
        """The tensors that were not chosen, and the metadata, carry over."""

        def stored_as(name: str) -> tuple[str, str]:
            return self.result_names[name], name + SCALE_SUFFIX

        tensors = {n: t for n, t in self.file.tensors.items() if n not in self.used_scales}
        layouts: dict[str, Layout | ForeignLayout] = {n: t.layout for n, t in tensors.items()}
        for name in self.chosen:
            if self.call.gives_scales and name + SCALE_SUFFIX in tensors:
                raise ValueError(
                    f"{self.path}: the row scales would replace {name + SCALE_SUFFIX!r}"
                )
            if self.result_names[name] != name:
                del layouts[name]
            layouts.update(zip(stored_as(name), self.layouts(name), strict=False))

        def arrays() -> Iterator[tuple[str, Array]]:
            chosen = set(self.chosen)
            for name, tensor in tensors.items():
                if name in chosen:
                    yield from zip(stored_as(name), self.results(name), strict=False)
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
    if scale_out and not job.call.gives_scales:
        raise ValueError("--scale-out is for dynamic mode; static mode finds no scales")
    if scale_out and any(named):
        raise ValueError(
            "--scale-out is for .npy and .bin files; a safetensors OUT holds its scales"
        )
    if named[0]:
        job.write_named_file(output)
    elif job.call.gives_scales:
        job.write_plain_files([output, scale_out or scales_path(output)])
    else:
        job.write_plain_files([output])
    return ExitCode.OK
