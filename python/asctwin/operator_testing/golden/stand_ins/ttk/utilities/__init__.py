"""Has the names of its one module too."""

from .dtypes import *  # noqa: F403
