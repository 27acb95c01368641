"""Finds the elements of an output that a kernel never wrote, by the bytes that it started with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from asctwin._arrays import Array
from asctwin.operator_testing.definition import Tensor
from asctwin.operator_testing.kernel.launch import UNWRITTEN_BYTE
from asctwin.operator_testing.results.judging import paired, values_of
from asctwin.operator_testing.results.outputs import Output

_OTHER_BYTE = UNWRITTEN_BYTE ^ 0xFF
_BITS_BEYOND_CHANCE = 32


def unwritten_elements(
    outputs: Sequence[Output], relaunch: Callable[[int], Mapping[str, Tensor]]
) -> dict[str, Array]:
    """A mask for each output that has any. A narrow element may equal those bytes by chance, so
    then `relaunch` runs the kernel on outputs that start with others."""
    again = cache(lambda: relaunch(_OTHER_BYTE))
    masks = {}
    for name, _, _, tensor, want in outputs:
        mask = _still_holds(tensor, UNWRITTEN_BYTE)
        if want is not None and mask.any():
            got, want = paired(tensor, want)
            mask &= _codes(got) != _codes(want)
        if tensor.dtype.bits < _BITS_BEYOND_CHANCE and mask.any():
            mask &= _still_holds(again()[name], _OTHER_BYTE)
        if mask.any():
            masks[name] = mask
    return masks


def describe_unwritten(name: str, mask: Array) -> str:
    places = np.flatnonzero(mask)
    first, last = ([int(i) for i in np.unravel_index(p, mask.shape)] for p in places[[0, -1]])
    span = f"at {first}" if first == last else f"from {first} to {last}"
    return f"{name}: the kernel never wrote {places.size} of {mask.size} elements, {span}"


def _still_holds(tensor: Tensor, byte: int) -> Array:
    blank = replace(tensor, data=np.full(tensor.nbytes, byte, np.uint8))
    mask: Array = _codes(values_of(tensor)) == _codes(values_of(blank))
    return mask


def _codes(array: Array) -> Array:
    return np.ascontiguousarray(array).view(f"u{array.itemsize}")
