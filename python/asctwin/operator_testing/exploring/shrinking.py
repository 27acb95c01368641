"""Makes the extents of a failing case as small as they can be while it still fails."""

from collections.abc import Callable

from asctwin.operator_testing.exploring.family import Sizes

_MOST_TRIES = 80
_SMALL = (1, 2, 3)
_PERIOD = 128  # the remainder by this decides the tails of blocks and registers


def shrink(sizes: Sizes, still_fails: Callable[[Sizes], bool]) -> Sizes:
    """The last call of `still_fails` that was true got the result, if there was any."""
    best, tries = dict(sizes), 0

    def attempt(extent: int, value: int) -> bool:
        nonlocal tries
        tries += 1
        if tries > _MOST_TRIES or not still_fails({**best, extent: value}):
            return False
        best[extent] = value
        return True

    # The cheap steps come first for every extent, since they make the later runs quick.
    for extent in sorted(best, key=best.__getitem__):
        any(attempt(extent, value) for value in _SMALL if value < best[extent])
    for extent in sorted(best, key=best.__getitem__, reverse=True):
        # Steps of 1 can end at a tile's edge, with a remainder that fails in smaller sizes too.
        for step in (_PERIOD, 1, _PERIOD):
            # By bisection, among the values that leave the same remainder.
            low, high = 0, (best[extent] - max(_SMALL) - 1) // step
            least = best[extent] - high * step
            while low < high:
                middle = (low + high) // 2
                is_failing = attempt(extent, least + middle * step)
                low, high = (low, middle) if is_failing else (middle + 1, high)
    return best
