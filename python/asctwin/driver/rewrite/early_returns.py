"""Lets a deadlock say where the cores that never came had returned.

if (idle) return;    becomes    if (idle) { <note this line>; return; }
"""

import re

from asctwin.driver.rewrite.tokens import Tokens, is_system_header

_WAITS_FOR_CORES = re.compile(r"\b(?:SyncAll|CrossCoreWaitFlag|IBWait|WaitPreBlock)\s*[<(]")
_BARE_RETURN = re.compile(r"\breturn\s*;")


class EarlyReturns:
    def __init__(self) -> None:
        self._waits = False

    def rewrite(self, piece: str) -> str:
        """Call it on each stretch of one file, in order. Only kernels that wait pay for it."""
        if is_system_header(piece):
            return piece
        self._waits = self._waits or _WAITS_FOR_CORES.search(piece) is not None
        if not self._waits or _BARE_RETURN.search(piece) is None:
            return piece
        tokens = Tokens(piece)
        for index in tokens.find_all("return"):
            if tokens[index + 1] == ";":
                tokens.prepend(index, "{ ::asctwin::NoteReturn(); ")
                tokens.append(index + 1, " }")
        return tokens.edited_text()
