"""The rewriting that SIMT threads need. What one file declares bears on those after it."""

from collections.abc import Callable
from contextlib import suppress

from asctwin.driver.errors import SourceError
from asctwin.driver.rewrite.launch_bounds import LaunchBounds
from asctwin.driver.rewrite.outer_ub_arrays import OuterUbArrays
from asctwin.driver.rewrite.own_arrays import may_declare_arrays, rewrite_own_arrays
from asctwin.driver.rewrite.reconvergence import Reconvergence
from asctwin.driver.rewrite.spin_loops import rewrite_spin_loops
from asctwin.driver.rewrite.thread_arithmetic import may_run_in_threads, rewrite_thread_arithmetic
from asctwin.driver.rewrite.tokens import Tokens, is_system_header


class SimtRewriter:
    def __init__(self) -> None:
        self._bounds = LaunchBounds()
        self._ub_arrays = OuterUbArrays()
        self._reconvergence = Reconvergence()
        self._has_volatile = False

    def rewrite(self, piece: str) -> str:
        """Call it on each stretch of one file, in order."""
        is_users = not is_system_header(piece)
        self._has_volatile |= is_users and "volatile" in piece
        if is_users and may_run_in_threads(piece):
            with suppress(SourceError):
                piece = _apply(rewrite_thread_arithmetic, piece)
        if self._bounds.concerns(piece):
            piece = _apply(self._bounds.rewrite, piece)
        if self._ub_arrays.concerns(piece):
            piece = _apply(self._ub_arrays.rewrite, piece)
        if not is_users:
            return piece
        # An #include inside brackets cuts them in two. If they are wrong, the compiler says so.
        with suppress(SourceError):
            if self._has_volatile:
                piece = _apply(rewrite_spin_loops, piece)
            if self._reconvergence.concerns(piece):
                piece = _apply(self._reconvergence.rewrite, piece)
            if may_declare_arrays(piece):
                piece = _apply(rewrite_own_arrays, piece)
        return piece


def _apply(rewrite: Callable[[Tokens], None], piece: str) -> str:
    tokens = Tokens(piece)
    rewrite(tokens)
    return tokens.edited_text()
