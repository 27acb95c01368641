"""Writes one shard of a quantized model.

The work is cut into pieces of whole rows. Each is mapped, quantized and written at its own
offset, so threads need no order among them.
"""

import mmap
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from asctwin._arrays import Array, Codes
from asctwin.accuracy import Accuracy
from asctwin.files.blocks import BLOCKS_KEY
from asctwin.files.safetensors_file import write_header
from asctwin.files.tensor import ForeignLayout, Layout, TensorFile, as_bytes
from asctwin.models.layouts import ModelLayout
from asctwin.models.selection import Matrix
from asctwin.operators import cast

_PIECE_BYTES = 8 << 20
# Measuring the error costs far more than quantizing, so a large matrix gives a sample of rows.
_MEASURED_ELEMENTS = 1 << 16


class Done(NamedTuple):
    """A finished piece."""

    name: str
    bytes_read: int
    accuracy: Accuracy | None = None


class _Room(threading.local):
    """Each thread keeps its memory, since new pages cost as much as quantizing into them."""

    _bytes = np.empty(0, np.uint8)

    def array(self, layout: Layout) -> Array:
        if len(self._bytes) < layout.nbytes:
            self._bytes = np.empty(layout.nbytes, np.uint8)
        return self._bytes[: layout.nbytes].reshape(layout.stored_shape)


class ShardWriter:
    def __init__(
        self, source: TensorFile, chosen: Mapping[str, Matrix], layout: ModelLayout
    ) -> None:
        self._source, self._layout, self._scheme = source, layout, layout.scheme
        self._chosen = {name: chosen[name] for name in source.tensors if name in chosen}
        self._room = _Room()
        self._metadata = {"format": "pt"} | source.metadata
        self.layouts: dict[str, Layout | ForeignLayout] = {
            name: tensor.layout for name, tensor in source.tensors.items() if name not in chosen
        }
        for matrix in self._chosen.values():
            codes, axis = layout.codes_name(matrix), matrix.input_axis
            self.layouts[codes] = Layout(self._scheme.dtype, matrix.shape)
            self._metadata[BLOCKS_KEY + codes] = self._scheme.blocks(axis).note()
            for name in filter(None, (layout.scales_name(matrix), layout.zeros_name(matrix))):
                self.layouts[name] = self._scheme.scale_layout(matrix.shape, axis)

    def write(self, path: Path, threads: int, report: Callable[[Done], None]) -> None:
        # A Conv1D layer is one piece, and memory should hold only one.
        has_large_pieces = any(matrix.input_axis == 0 for matrix in self._chosen.values())
        with Path(self._source.path).open("rb") as source, path.open("w+b") as target:
            self._from, self._to = source.fileno(), target.fileno()
            self._offsets = write_header(target, self.layouts, self._metadata)
            target.flush()
            # A full disk shows at once, and the file system has less to do for each write.
            data_bytes = sum(layout.nbytes for layout in self.layouts.values())
            os.posix_fallocate(self._to, 0, target.tell() + data_bytes)
            pool = ThreadPoolExecutor(1 if has_large_pieces else threads)
            try:
                for done in pool.map(lambda piece: piece(), self._pieces()):
                    report(done)
            finally:
                pool.shutdown(cancel_futures=True)

    def _pieces(self) -> Iterator[Callable[[], Done]]:
        for name, tensor in self._source.tensors.items():
            nbytes = tensor.layout.nbytes
            if (matrix := self._chosen.get(name)) is None:
                for start in range(0, nbytes, _PIECE_BYTES):
                    yield partial(self._copy, name, start, min(_PIECE_BYTES, nbytes - start))
                continue
            rows = matrix.shape[0]
            step = rows if matrix.input_axis == 0 else max(_PIECE_BYTES * rows // nbytes, 1)
            for first in range(0, rows, step):
                yield partial(self._quantize, matrix, first, min(step, rows - first))

    def _read(self, name: str, start: int, nbytes: int) -> Array:
        """The memory is the page cache's own, and stays mapped as long as the array lives."""
        offset = self._source.tensors[name].offset + start
        lead = offset % mmap.ALLOCATIONGRANULARITY
        flags = mmap.MAP_SHARED | mmap.MAP_POPULATE
        pages = mmap.mmap(self._from, lead + nbytes, flags, mmap.PROT_READ, offset=offset - lead)
        return np.frombuffer(pages, np.uint8, offset=lead)

    def _write(self, name: str, start: int, array: Array) -> None:
        left = as_bytes(array)
        while left:
            offset = self._offsets[name] + start + array.nbytes - len(left)
            left = left[os.pwrite(self._to, left, offset) :]

    def _copy(self, name: str, start: int, nbytes: int) -> Done:
        self._write(name, start, self._read(name, start, nbytes))
        return Done(name, nbytes)

    def _quantize(self, matrix: Matrix, first: int, rows: int) -> Done:
        stored, axis = self._source.layout(matrix.name), matrix.input_axis
        row_bytes = stored.nbytes // matrix.shape[0]
        data = self._read(matrix.name, first * row_bytes, rows * row_bytes)
        weight = data.view(f"u{row_bytes // matrix.shape[1]}").reshape(rows, -1)
        codes = self._room.array(Layout(self._scheme.dtype, weight.shape))
        try:
            scales = self._scheme.quantize(Codes(weight, stored.dtype), axis, codes)
        except ValueError as error:
            raise ValueError(f"cannot quantize {matrix.name}: {error}") from None
        results = {self._layout.codes_name(matrix): codes, self._layout.scales_name(matrix): scales}
        if zeros := self._layout.zeros_name(matrix):
            results[zeros] = np.zeros_like(scales)
        for name, array in results.items():
            self._write(name, first * array[0].nbytes, array)

        # Every so many outputs. The 4-bit codes of a Conv1D layer's outputs come in pairs, so all.
        every = -(-matrix.shape[0] * matrix.shape[1] // _MEASURED_ELEMENTS) if axis == 1 else 1
        sample = slice(-first % every, None, every)
        restored = self._scheme.restore(codes[sample], scales[sample], axis)
        return Done(matrix.name, len(data), _accuracy(restored, weight[sample], stored.dtype))


def _accuracy(restored: Array, weight: Array, dtype: str) -> Accuracy:
    step = max(_MEASURED_ELEMENTS // weight.shape[1], 1)
    parts = (
        Accuracy.of(
            restored[row : row + step], cast(weight[row : row + step], "float64", source=dtype)
        )
        for row in range(0, len(weight), step)
    )
    return sum(parts, Accuracy())
