"""Proposes extents at the edges of blocks, registers, warps, tiles and core counts."""

from collections.abc import Sequence
from random import Random

import numpy as np

from asctwin.operator_testing.exploring.family import Family, Sizes
from asctwin.operator_testing.host.replies import Tiling
from asctwin.operators import Platform

_BLOCK_BYTES, _REGISTER_BYTES, _MOST_REPEATS = 32, 256, 255
_THREAD_COUNTS = (32, 128, 256, 512, 1024, 2048)
_SMALL_EXTENTS = (1, 1, 2, 3, 4, 5, 7)
# Most cases are quick, and a few give every core several tiles.
_BUDGETS_IN_BYTES = (*[1 << 16] * 3, *[1 << 19] * 6, *[1 << 22] * 2, 1 << 24)
_FEW_CORES = (2, 2, 4, 6, 14)  # even, since a cube core goes with two vector cores
_UB_SHARES, _UB_STEP = (0.75, 0.875), 1024
_LEAST_TILE, _LARGEST_TILE = 8, 1 << 22


def tile_sizes(tiling: Tiling) -> set[int]:
    """The numbers in a tiling's data that could be counts of elements. Its layout is unknown."""
    words = np.frombuffer(tiling.data[: len(tiling.data) // 4 * 4], np.uint32).tolist()
    return {word for word in words if _LEAST_TILE <= word <= _LARGEST_TILE}


def propose(
    random: Random, family: Family, start: Sizes, tiles: Sequence[int], cores: int
) -> Sizes:
    """`start` with one or two extents at an edge, and the others small enough for a quick run."""
    sizes = {extent: start.get(extent, extent) for extent in family.extents}
    budget = random.choice(_BUDGETS_IN_BYTES)
    chosen = random.sample(family.extents, min(random.choice((1, 1, 2)), len(family.extents)))
    others = [extent for extent in family.extents if extent not in chosen]
    bits = max(random.choice(family.tensors).dtype.bits, 8)
    for extent in chosen:
        sizes[extent] = 1
    for extent in chosen:
        edge = _edge(random, bits // 8, tiles, cores)
        # Either this extent is at the edge, or else the count of all elements is.
        if random.random() < 0.25:
            edge = max(edge // family.elements_beside(extent, sizes) + random.randint(0, 1), 1)
        sizes[extent] = edge
    while family.nbytes(sizes) > budget:
        larger = [extent for extent in others if sizes[extent] > max(_SMALL_EXTENTS)]
        extent = random.choice(larger) if larger else max(sizes, key=sizes.__getitem__)
        if sizes[extent] == 1:
            break
        # A multiple of a power of two may be needed, as for groups of channels.
        half = sizes[extent] // 2
        sizes[extent] = random.choice((half, half, min(half, random.choice(_SMALL_EXTENTS))))
    return sizes


def emptied(random: Random, family: Family, sizes: Sizes) -> Sizes:
    """With one extent of 0, if the family can have one."""
    extents = family.extents_that_can_be_empty()
    return {**sizes, random.choice(extents): 0} if extents else sizes


def other_platforms(random: Random, platform: Platform) -> list[Platform]:
    """Never more than the card has, so that what they are tiled to can run on it."""
    ub_bytes = int(platform.ub_bytes * random.choice(_UB_SHARES)) // _UB_STEP * _UB_STEP
    few, more = (min(random.choice(_FEW_CORES) * factor, platform.cores) for factor in (1, 3))
    return [Platform(few, platform.ub_bytes), Platform(more, ub_bytes or platform.ub_bytes)]


def _edge(random: Random, element_bytes: int, tiles: Sequence[int], cores: int) -> int:
    block, register = _BLOCK_BYTES // element_bytes, _REGISTER_BYTES // element_bytes
    tile = random.choice(tiles) if tiles else register * _MOST_REPEATS
    unit = random.choice(
        (
            *(1, block, block, register, register, register * _MOST_REPEATS),
            *(random.choice(_THREAD_COUNTS), tile, tile, max(tile // element_bytes, 1)),
            *(cores, cores * block, cores * tile, cores * random.choice(_THREAD_COUNTS)),
        )
    )
    return max(unit * random.choice((1, 1, 2, 3)) + random.choice((-1, 0, 0, 1, 1, block)), 1)
