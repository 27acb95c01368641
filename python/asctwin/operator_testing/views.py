"""Inputs with strides. Only the kernel sees their storage; all else has them dense."""

import numpy as np
from numpy.lib.stride_tricks import as_strided

from asctwin._arrays import Array
from asctwin.operator_testing.definition import Tensor

# NaN in the float types, so that a kernel which reads between the elements shows it.
_GAP_BYTE = 0xFF


def scatter(tensor: Tensor, dense: Array) -> Array:
    """The storage of a view that has these values."""
    storage = np.full(tensor.dtype.nbytes(tensor.storage_shape), _GAP_BYTE, np.uint8)
    _view(tensor, storage)[...] = dense.reshape(-1).view(np.uint8).reshape(*tensor.shape, -1)
    return storage


def gather(tensor: Tensor, storage: Array) -> Array:
    return tensor.dtype.unpack(_view(tensor, storage).copy(), tensor.shape)


def as_viewed(tensor: Tensor, dense: Array) -> Array:
    """Elements that share their storage, as with a stride of 0, get one value."""
    return gather(tensor, scatter(tensor, dense))


def _view(tensor: Tensor, storage: Array) -> Array:
    """With a last axis for an element's bytes."""
    assert tensor.strides is not None
    size = tensor.dtype.bits // 8
    return as_strided(storage, (*tensor.shape, size), (*(s * size for s in tensor.strides), 1))
