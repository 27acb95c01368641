"""Python values in the build cache."""

import pickle
from contextlib import suppress
from typing import Any

from asctwin.driver.cache_folder import keep, load_kept, size_limit

_KIND = "goldens"
# That one run may use, or a list of large cases would push out the builds, and then itself.
_SHARE_OF_THE_CACHE = 0.25


class Store:
    """It only saves time, so whatever cannot be kept or read back is simply missing."""

    def __init__(self) -> None:
        self._room = size_limit() * _SHARE_OF_THE_CACHE

    def load(self, key: str) -> Any:
        if (data := load_kept(_KIND, key)) is None:
            return None
        self._room -= len(data)
        try:
            return pickle.loads(data)
        except (pickle.UnpicklingError, ImportError, AttributeError):  # from another NumPy, say
            return None

    def keep(self, key: str, value: object) -> None:
        # All but the first come from an array of objects.
        with suppress(OSError, pickle.PicklingError, TypeError, AttributeError):
            data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
            if len(data) <= self._room:
                self._room -= len(data)
                keep(_KIND, key, data)
