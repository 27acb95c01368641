"""Times calls in turns, so that a change in the machine's speed hits them all alike."""

import statistics
import time
import timeit
from collections.abc import Callable

_ROUNDS = 9
_TURN_SECONDS = 0.004
_PAUSE_SECONDS = 0.004  # Lets the last contender's threads go to sleep.
_BUDGET_SECONDS = 0.5  # After this much, a contender needs no more than three turns.


def race(calls: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The median seconds per call of each."""
    first = {name: timeit.timeit(call, number=1) for name, call in calls.items()}
    turns: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(_ROUNDS):
        for name, call in calls.items():
            if len(turns[name]) >= 3 and sum(turns[name]) > _BUDGET_SECONDS:
                continue
            time.sleep(_PAUSE_SECONDS)
            repeats = max(1, round(_TURN_SECONDS / min(first[name], *turns[name], 1)))
            if first[name] < 10 * _TURN_SECONDS:
                timeit.timeit(call, number=-(-repeats // 4))  # Wakes threads and fills caches.
            turns[name].append(timeit.timeit(call, number=repeats) / repeats)
    return {name: statistics.median(seconds) for name, seconds in turns.items()}
