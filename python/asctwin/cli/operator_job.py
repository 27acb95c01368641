"""Runs an operator over the chosen tensors of a file, with one of them in memory at a time."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from asctwin._arrays import Array
from asctwin.cli.common import ExitCode
from asctwin.cli.operator_call import SCALE_SUFFIX, OperatorCall
from asctwin.files.atomic import replacing
from asctwin.files.containers import describe_names, format_of, open_tensors, write_single
from asctwin.files.safetensors_file import write_safetensors
from asctwin.files.tensor import ForeignLayout, Layout, StoredTensor
from asctwin.host import set_num_threads
from asctwin.plan import explain


def _beside(path: Path) -> Path:
    return path.with_stem(path.stem + SCALE_SUFFIX)


class _Job:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.call = OperatorCall(arguments)
        self.path: Path = arguments.input
        self.has_names = format_of(self.path) == "safetensors"
        if arguments.tensor and not self.has_names:
            raise ValueError(f"--tensor is for safetensors files, and {self.path} is not one")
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
            if not self.has_names or str(error).startswith(str(self.path)):
                raise
            raise ValueError(f"tensor {name!r}: {error}") from None

    def _stored_scales(self, name: str) -> StoredTensor:
        if self.has_names and name + SCALE_SUFFIX in self.file.tensors:
            return self.file.tensors[name + SCALE_SUFFIX]
        if not self.has_names and _beside(self.path).exists():
            file, (only,) = open_tensors(_beside(self.path), dtype="float32")
            rows = self.file.layout(name).shape[:-1]
            return StoredTensor(
                Layout("float32", rows), lambda: file.tensors[only].load().reshape(rows)
            )
        missing = repr(name + SCALE_SUFFIX) if self.has_names else _beside(self.path)
        raise ValueError(f"dequantize needs --scale, since there is no {missing}")

    def layouts(self, name: str) -> list[Layout]:
        with self._naming(name):
            return self.call.result_layouts(self.file.layout(name))

    def results(self, name: str) -> list[Array]:
        with self._naming(name):
            scales = self._stored_scales(name).load() if self.call.takes_stored_scales else None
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
        with replacing(paths) as files:
            for parts in zip(files, paths, layouts, self.results(self.chosen[0]), strict=True):
                write_single(*parts)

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
            replacing([path]) as (file,),
        ):
            write_safetensors(file, layouts, self.file.metadata, arrays())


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
    named = [format_of(path) == "safetensors" for path in (output, scale_out) if path]
    if scale_out and not job.call.gives_row_scales:
        raise ValueError("--scale-out is for dynamic mode; static mode finds no scales")
    if scale_out and any(named):
        raise ValueError(
            "--scale-out is for .npy and .bin files; a safetensors OUT holds its scales"
        )
    if named[0]:
        job.write_named_file(output)
    elif job.call.gives_row_scales:
        job.write_plain_files([output, scale_out or _beside(output)])
    else:
        job.write_plain_files([output])
    return ExitCode.OK
