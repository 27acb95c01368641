"""The rewriting that SIMT threads need. What one file declares bears on those after it."""

from contextlib import suppress

from asctwin.driver.errors import SourceError
from asctwin.driver.launch_bounds import LaunchBounds
from asctwin.driver.reconvergence import Reconvergence
from asctwin.driver.spin_loops import rewrite_spin_loops
from asctwin.driver.tokens import LINE_MARKER, Tokens

_SYSTEM_HEADER = "3"


class SimtRewriter:
    def __init__(self) -> None:
        self._bounds = LaunchBounds()
        self._reconvergence = Reconvergence()
        self._has_volatile = False

    def rewrite(self, piece: str) -> str:
        """Call it on each stretch of one file, in order."""
        marker = LINE_MARKER.match(piece)
        is_users = marker is None or _SYSTEM_HEADER not in marker["flags"]
        self._has_volatile |= is_users and "volatile" in piece
        may_spin = is_users and self._has_volatile
        may_diverge = is_users and self._reconvergence.concerns(piece)
        if not (may_spin or may_diverge or self._bounds.concerns(piece)):
            return piece
        tokens = Tokens(piece)
        self._bounds.rewrite(tokens)
        # An #include inside brackets cuts them in two. If they are wrong, the compiler says so.
        with suppress(SourceError):
            if may_spin:
                rewrite_spin_loops(tokens)
            if may_diverge:
                self._reconvergence.rewrite(tokens)
        return tokens.edited_text()
