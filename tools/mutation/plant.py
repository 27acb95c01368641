"""Finds the places in a kernel's source where a bug can be planted, and plants a switch at each."""

import re
from dataclasses import dataclass
from pathlib import Path

from asctwin.driver.rewrite.tokens import Tokens

HEADER = Path(__file__).with_name("mutants.h")

_COMMENT_OR_STRING = re.compile(r'("(?:[^"\\\n]|\\.)*")|//.*|/\*(?s:.*?)\*/')
_FUNCTION = re.compile(
    r"__(?:global|aicore|simd_vf|simt_vf|simd_callee)__.*?\b([A-Za-z][a-z]\w*)\("
)
_DROPPED_STATEMENTS = {
    "WaitFlag": "drop a wait",
    "PipeBarrier": "drop a barrier",
    "LocalMemBar": "drop a barrier",
    "SyncAll": "drop a barrier",
    "asc_syncthreads": "drop a barrier",
    "EnQue": "drop a queue step",
    "FreeTensor": "drop a queue step",
}


@dataclass(frozen=True)
class Mutant:
    change: str
    file: str
    line: int
    function: str


class _Planter:
    def __init__(self, file: str, source: str, mutants: list[Mutant]) -> None:
        self._file, self._lines, self._mutants = file, source.split("\n"), mutants
        self.tokens = Tokens(
            _COMMENT_OR_STRING.sub(lambda m: m[1] or "\n" * m[0].count("\n"), source)
        )

    def plant(self) -> None:
        for index in self.tokens.find_all("DeQue"):
            self._drop_dequeue(index)
        for index in self.tokens.find_all("EnQue"):
            queue = self.tokens.one_line(self.tokens.statement_start(index), index - 2)
            self.tokens.append(index + 1, f"mutation::Remembered({queue}, ")
            self.tokens.prepend(self.tokens.partner(index + 1), ")")
        for name, change in _DROPPED_STATEMENTS.items():
            for index in self.tokens.find_all(name):
                self._drop_statement(index, change)
        for index in self.tokens.find_all("DataCopy") + self.tokens.find_all("DataCopyPad"):
            self._enlarge_copy(index)
        for index in self.tokens.find_all("UpdateMask"):
            self._drop_mask(index)

    def _add(self, index: int, change: str) -> int:
        line = self.tokens.line_breaks_before(index)
        *_, function = _FUNCTION.findall("\n".join(self._lines[:line]))
        self._mutants.append(Mutant(change, self._file, line + 1, function))
        return len(self._mutants)

    def _next(self, index: int, token: str) -> int:
        return next(i for i in self.tokens.walk(index, 1) if self.tokens[i] == token)

    def _drop_statement(self, index: int, change: str) -> None:
        number = self._add(index, change)
        starts = [self.tokens.statement_start(index)]
        # A flag that is set and never awaited would give the mutant away.
        before = self.tokens.statement_start(starts[0] - 1)
        if change == "drop a wait" and "SetFlag" in self.tokens.one_line(before, starts[0] - 1):
            starts.append(before)
        for start in starts:
            first = self._skip_conditions(start)
            self.tokens.prepend(first, f"if (mutation::kLive == {number}) {{}} else ")

    def _skip_conditions(self, start: int) -> int:
        while self.tokens[start] in ("if", "for", "while"):
            start = self.tokens.partner(self._next(start, "(")) + 1
        return start

    def _drop_dequeue(self, index: int) -> None:
        number, opening = self._add(index, "drop a queue step"), self._next(index, "(")
        first = self._next(self.tokens.statement_start(index), "=") + 1
        queue = self.tokens.one_line(first, index - 2 - (self.tokens[index - 1] == "template"))
        element = self.tokens.one_line(index + 1, opening - 1)
        instead = f"mutation::LastEnqueued{element}({queue})"
        self.tokens.prepend(first, f"mutation::kLive == {number} ? {instead} : ")

    def _enlarge_copy(self, index: int) -> None:
        opening = self._next(index, "(")
        closing = self.tokens.partner(opening)
        ends = []
        for position in self.tokens.walk(opening + 1, 1):
            if position == closing or self.tokens[position] == ",":
                ends.append(position)
            if position == closing:
                break
        self.tokens.append(ends[1], f" mutation::Enlarged({self._add(index, 'enlarge a copy')},")
        self.tokens.prepend(ends[2], ")")

    def _drop_mask(self, index: int) -> None:
        number, opening = self._add(index, "drop a tail mask"), self._next(index, "(")
        first = self._next(self.tokens.statement_start(index), "=") + 1
        instead = f"AscendC::Reg::CreateMask{self.tokens.one_line(index + 1, opening - 1)}()"
        self.tokens.prepend(first, f"mutation::kLive == {number} ? {instead} : ")


def plant_mutants(root: Path, file: str, mutants: list[Mutant]) -> None:
    """Rewrites the file in place, and appends to `mutants`. Mutant n is `mutants[n - 1]`."""
    planter = _Planter(file, (root / file).read_text(), mutants)
    planter.plant()
    (root / file).write_text(f'#include "{HEADER}"\n#line 1\n{planter.tokens.edited_text()}')
