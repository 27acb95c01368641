"""NumPy's .npz: a zip archive with a .npy file for each array."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from asctwin._arrays import Array
from asctwin.files.npy import MOST_HEADER_BYTES, parse_header
from asctwin.files.tensor import ForeignLayout, StoredTensor, TensorFile, one_line

_CHUNK_BYTES = 1 << 20


@contextmanager
def _unzipping(where: object) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # zipfile and each of its codecs have kinds of their own
        raise ValueError(f"{where} is damaged or not a .npz file: {one_line(error)}") from None


class NpzFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        path.open("rb").close()  # a missing file is not a damaged one
        with _unzipping(path):
            self._archive = zipfile.ZipFile(path)
        self._members = {
            member.filename.removesuffix(".npy"): member
            for member in self._archive.infolist()
            # macOS adds a shadow of each file to an archive that it makes.
            if member.filename.endswith(".npy") and not member.filename.startswith("__MACOSX/")
        }

    def tensors(self) -> TensorFile:
        return TensorFile(str(self._path), {name: self.tensor(name) for name in self._members})

    def tensor(self, name: str, dtype: str | None = None) -> StoredTensor:
        """Without `dtype`, an array of strings or the like is no error until it is used."""
        member, where = self._members[name], f"{self._path}: {name!r}"
        with _unzipping(where), self._archive.open(member) as stream:
            head = stream.read(MOST_HEADER_BYTES)
        header = parse_header(where, head)

        def read_items() -> Array:
            data = np.empty(header.nbytes, np.uint8)
            with _unzipping(where), self._archive.open(member) as stream:
                stream.read(header.start)
                for start in range(0, len(data), _CHUNK_BYTES):
                    chunk = data[start : start + _CHUNK_BYTES]
                    chunk.data[:] = stream.read(len(chunk))
            return data.view(header.stored)

        try:
            return header.tensor(where, member.file_size, dtype, read_items)
        except TypeError:
            if dtype is not None:
                raise
        return StoredTensor(
            ForeignLayout(header.stored.name, header.shape, header.nbytes),
            lambda: header.tensor(where, member.file_size, None, read_items).load(),
        )
