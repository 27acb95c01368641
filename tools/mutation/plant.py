"""Finds the places in a program where a bug can be planted, and plants a switch at each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from asctwin.driver.rewrite.tokens import Tokens

HEADER = Path(__file__).with_name("mutants.h")

_COMMENT_OR_STRING = re.compile(r'("(?:[^"\\\n]|\\.)*")|//.*|/\*(?s:.*?)\*/')
_FUNCTION = re.compile(
    r"(?:__(?:global|aicore|simd_vf|simt_vf|simd_callee)__.*?\b|^int )([A-Za-z][a-z]\w*)\(", re.M
)


@dataclass(frozen=True)
class Change:
    name: str
    kinds: str = ""  # The findings that catch it. Any does, if it names none.
    is_compiled: bool = False  # The card's compiler refuses it, so it cannot sit behind a switch.
    is_warning: bool = False  # It breaks the reference, but the card gets the result right.


@dataclass(frozen=True)
class Mutant:
    change: Change
    file: str
    line: int
    function: str


_DROP_WAIT = Change("drop a wait")
_DROP_BARRIER = Change("drop a barrier")
_DROP_VECTOR_BARRIER = Change("drop a vector barrier", "pipe-race")
_DROP_QUEUE_STEP = Change("drop a queue step")
_DROP_MASK = Change("drop a tail mask")
_ENLARGE_COPY = Change("enlarge a copy")
_SHORTEN_COPY = Change("shorten a copy in", "uninitialized")
_MISALIGN_COPY = Change("misalign a copy", "misaligned")
_DIRTY_LINE = Change("dirty a cache line", "stale-cache")
_OVERLAP = Change("overlap operands", "overlap")
_SPOIL_TRAIT = Change("spoil a cast's trait", "unsupported", is_compiled=True)
_PASS_LIMIT = Change("pass a limit", "queue-misuse flag-misuse invalid-argument")
_SHRINK_SCRATCH = Change("shrink the scratch", "out-of-bounds invalid-argument")
_DROP_STREAM_WAIT = Change("drop a stream wait", "stream-race")
_MISUSE_HOST = Change("misuse the host API", "host-misuse")
_SWAP_DIRECTION = Change("swap a copy's direction", "host-misuse", is_warning=True)
_HOST_AS_GM = Change("use host memory as GM", "out-of-bounds host-misuse")
_SHORTEN_UPLOAD = Change("shorten an upload", "uninitialized")
_DROP_EVENT = Change("drop an event", "pipe-race")
_DROP_CORE_FLAG = Change("drop a cross-core flag", "core-race uninitialized")
_DROP_CORE_SET = Change("drop a cross-core set", "deadlock")
_WRONG_PIPE = Change("name the wrong pipe", "core-race")
_MISALIGN_FRACTAL = Change("misalign a fractal", "misaligned")
_ENLARGE_MATRIX = Change("enlarge a matrix", "out-of-bounds")
_SHORTEN_LOAD = Change("shorten a load", "uninitialized")
_STALE_SUM = Change("add to stale sums", "uninitialized")
_SPOIL_UNIT_FLAG = Change("spoil a unit flag", "flag-misuse pipe-race")
_SPOIL_OUTPUT = Change("spoil a Fixpipe", "unsupported invalid-argument overlap")

# Each function is in mutants.h, and changes the call's parameter struct.
_CUBE_CALLS = {
    "LoadData": {"Enlarged": _ENLARGE_MATRIX, "Shortened": _SHORTEN_LOAD},
    "Mmad": {"Taller": _ENLARGE_MATRIX, "Deeper": _ENLARGE_MATRIX, "Accumulating": _STALE_SUM},
    "Fixpipe": {"Taller": _ENLARGE_MATRIX, "Dequantizing": _SPOIL_OUTPUT, "Crowded": _SPOIL_OUTPUT},
}
_UNIT_FLAG_CHANGES = {"Unflagged": _SPOIL_UNIT_FLAG, "NeverFlipping": _SPOIL_UNIT_FLAG}
# Another pipe of the same core.
_WRONG_PIPES = {"PIPE_FIX": "PIPE_M", "PIPE_MTE2": "PIPE_V", "PIPE_V": "PIPE_MTE2"}

_DROPPED_STATEMENTS = {
    "WaitFlag": _DROP_WAIT,
    "PipeBarrier": _DROP_BARRIER,
    "LocalMemBar": _DROP_BARRIER,
    "SyncAll": _DROP_BARRIER,
    "asc_syncthreads": _DROP_BARRIER,
    "EnQue": _DROP_QUEUE_STEP,
    "FreeTensor": _DROP_QUEUE_STEP,
    "aclrtSynchronizeStream": _DROP_STREAM_WAIT,
    "aclrtSetDevice": _MISUSE_HOST,
}
_SWAPPED_NAMES = {
    "ACL_MEMCPY_HOST_TO_DEVICE": ("ACL_MEMCPY_DEVICE_TO_HOST", _SWAP_DIRECTION),
    "ACL_MEMCPY_DEVICE_TO_HOST": ("ACL_MEMCPY_HOST_TO_DEVICE", _SWAP_DIRECTION),
    "aclrtFree": ("aclrtFreeHost", _MISUSE_HOST),
    "aclrtMalloc": ("mutation::MallocOnHost", _HOST_AS_GM),
}
_TENSOR_CALLS = ("Add", "Muls", "Maxs")


class _Planter:
    def __init__(self, file: str, source: str, mutants: list[Mutant]) -> None:
        self._file, self._lines, self._mutants = file, source.split("\n"), mutants
        self.tokens = Tokens(
            _COMMENT_OR_STRING.sub(lambda m: m[1] or "\n" * m[0].count("\n"), source)
        )

    def plant(self) -> None:
        for index in self._find("DeQue"):
            self._drop_dequeue(index)
        for index in self._find("EnQue"):
            queue = self.tokens.one_line(self.tokens.statement_start(index), index - 2)
            self.tokens.append(index + 1, f"mutation::Remembered({queue}, ")
            self.tokens.prepend(self.tokens.partner(index + 1), ")")
        for index in filter(self._follows_its_set, self._find("WaitFlag")):
            self._take_missing_event(index)
        self._change_far_flags()
        self._change_cube_calls()
        for name, change in _DROPPED_STATEMENTS.items():
            for index in self._find(name):
                is_vector = name == "PipeBarrier" and self.tokens[index + 2] == "PIPE_V"
                if name != "WaitFlag" or self._follows_its_set(index):
                    self._drop_statement(index, _DROP_VECTOR_BARRIER if is_vector else change)
        for name, (other, change) in _SWAPPED_NAMES.items():
            for index in self._find(name):
                number = self._add(index, change)
                self.tokens.replace(index, f"(mutation::kLive == {number} ? {other} : {name})")
        for index in self._find("DataCopy", "DataCopyPad"):
            self._change_copy(index)
        for index in self._find("UpdateMask"):
            self._drop_mask(index)
        self._change_arguments()

    def _change_far_flags(self) -> None:
        """Those whose set and wait lie apart. Both go, so that no flag is left unpaired."""
        events = {self._event(i) for i in self._find("WaitFlag") if not self._follows_its_set(i)}
        for event in sorted(events):
            calls = [i for i in self._find("SetFlag", "WaitFlag") if self._event(i) == event]
            self._drop_together(calls, _DROP_EVENT)
        flags: dict[str, list[int]] = {}
        for index in self._find("CrossCoreSetFlag", "CrossCoreWaitFlag"):
            flags.setdefault(self._text(self._arguments(index)[0]), []).append(index)
        for calls in flags.values():
            self._drop_together(calls, _DROP_CORE_FLAG)
            for index in calls:
                if self.tokens[index] == "CrossCoreSetFlag":
                    self._drop_together([index], _DROP_CORE_SET)
                if (pipe := self.tokens[self._next(index, "(") - 2]) in _WRONG_PIPES:
                    call = self._text(range(index, self._next(index, ";")))
                    other = call.replace(pipe, _WRONG_PIPES[pipe])
                    number = self._add(index, _WRONG_PIPE)
                    self.tokens.prepend(index, f"if (mutation::kLive == {number}) {other}; else ")

    def _change_cube_calls(self) -> None:
        has_unit_flags = bool(self._find("unitFlag"))
        for name, changes in _CUBE_CALLS.items():
            more = _UNIT_FLAG_CHANGES if has_unit_flags and name != "LoadData" else {}
            for index in self._find(name):
                destination, source, *_, parameters = self._arguments(index)
                for function, change in (changes | more).items():
                    self._wrap(parameters, f"{function}({self._add(index, change)}, ")
                fractals = source if name == "Fixpipe" else destination
                self._wrap(fractals, f"OneBlockOn({self._add(index, _MISALIGN_FRACTAL)}, ")

    def _event(self, index: int) -> str:
        return self.tokens[self._next(index, "(") - 2]

    def _follows_its_set(self, wait: int) -> bool:
        start = self.tokens.statement_start(wait)
        before = self.tokens.one_line(self.tokens.statement_start(start - 1), start - 1)
        return self.tokens[start - 1] == ";" and "SetFlag" in before and self._event(wait) in before

    def _drop_together(self, calls: list[int], change: Change) -> None:
        number = self._add(calls[0], change)
        for index in calls:
            first = self._skip_conditions(self.tokens.statement_start(index))
            self.tokens.prepend(first, f"if (mutation::kLive == {number}) {{}} else ")

    def _change_arguments(self) -> None:
        for index in self._find(*_TENSOR_CALLS):
            destination, source, *_, count = self._arguments(index)
            if self._text(count) in ("count", "kCount"):  # The register forms end with a mask.
                number = self._add(index, _OVERLAP)
                self._wrap(destination, f"Inside({number}, {self._text(source)}, ")
                self._wrap(count, f"Halved({number}, ")
        for index in self._find("InitBuffer"):
            if len(arguments := self._arguments(index)) == 3:
                number = self._add(index, _PASS_LIMIT)
                self._wrap(arguments[1], f"Replaced({number}, mutation::kTooManyBuffers, ")
                self._wrap(arguments[2], f"Replaced({number}, 32, ")
            elif self._text(arguments[0]) == "scratch":
                self._wrap(arguments[1], f"Replaced({self._add(index, _SHRINK_SCRATCH)}, 32, ")
        for index in self._find("aclrtMemcpy"):
            *_, count, direction = self._arguments(index)
            if self.tokens[direction[0]] == "ACL_MEMCPY_HOST_TO_DEVICE":
                self._wrap(count, f"Halved({self._add(index, _SHORTEN_UPLOAD)}, ")
        for index in self._find("Cast"):
            trait = self._next(index, "(") - 2
            # The operators take long to compile, and the form on tensors has no trait.
            if self._file.startswith("examples/") and self.tokens[index + 1] == "<":
                number = self._add(index, _SPOIL_TRAIT)
                self.tokens.replace(trait, f"mutation::kTrait<{number}, {self.tokens[trait]}>")

    def _find(self, *names: str) -> list[int]:
        return [index for name in names for index in self.tokens.find_all(name)]

    def _add(self, index: int, change: Change) -> int:
        line = self.tokens.line_breaks_before(index)
        *_, function = "host", *_FUNCTION.findall("\n".join(self._lines[:line]))
        self._mutants.append(Mutant(change, self._file, line + 1, function))
        return len(self._mutants)

    def _next(self, index: int, token: str) -> int:
        return next(i for i in self.tokens.walk(index, 1) if self.tokens[i] == token)

    def _arguments(self, index: int) -> list[range]:
        opening = self._next(index, "(")
        return [range(a + 1, b) for a, b in pairwise([opening, *self._argument_ends(opening)])]

    def _argument_ends(self, opening: int) -> Iterator[int]:
        closing = self.tokens.partner(opening)
        for position in self.tokens.walk(opening + 1, 1):
            if position == closing or self.tokens[position] == ",":
                yield position
            if position == closing:
                return

    def _text(self, tokens: range) -> str:
        return self.tokens.one_line(tokens[0], tokens[-1])

    def _wrap(self, argument: range, opening: str) -> None:
        self.tokens.prepend(argument[0], f"mutation::{opening}")
        self.tokens.append(argument[-1], ")")

    def _drop_statement(self, index: int, change: Change) -> None:
        number = self._add(index, change)
        if self.tokens[index - 1] == "(":  # The call's status is checked.
            self.tokens.prepend(index, f"mutation::kLive == {number} ? ACL_SUCCESS : ")
            return
        starts = [self.tokens.statement_start(index)]
        # A flag that is set and never awaited would give the mutant away.
        before = self.tokens.statement_start(starts[0] - 1)
        if change == _DROP_WAIT:
            starts.append(before)
        for start in starts:
            first = self._skip_conditions(start)
            self.tokens.prepend(first, f"if (mutation::kLive == {number}) {{}} else ")

    def _skip_conditions(self, start: int) -> int:
        while self.tokens[start] in ("if", "for", "while"):
            start = self.tokens.partner(self._next(start, "(")) + 1
        return start

    def _drop_dequeue(self, index: int) -> None:
        number, opening = self._add(index, _DROP_QUEUE_STEP), self._next(index, "(")
        first = self._next(self.tokens.statement_start(index), "=") + 1
        queue = self.tokens.one_line(first, index - 2 - (self.tokens[index - 1] == "template"))
        element = self.tokens.one_line(index + 1, opening - 1)
        instead = f"mutation::LastEnqueued{element}({queue})"
        self.tokens.prepend(first, f"mutation::kLive == {number} ? {instead} : ")

    def _take_missing_event(self, wait: int) -> None:
        index = max(call for call in self._find("SetFlag") if call < wait)
        number = self._add(index, _PASS_LIMIT)
        for call in (index, wait):
            self._wrap(self._arguments(call)[0], f"Replaced({number}, mutation::kMissingEvent, ")

    def _change_copy(self, index: int) -> None:
        destination, source, size, *padding = self._arguments(index)
        is_padded = self.tokens[index] == "DataCopyPad"
        is_out = not padding if is_padded else "_gm" in self._text(destination)
        self._wrap(size, f"Enlarged({self._add(index, _ENLARGE_COPY)}, ")
        if is_out:
            self._wrap(destination, f"Dirtied({self._add(index, _DIRTY_LINE)}, ")
        else:
            self._wrap(size, f"Halved({self._add(index, _SHORTEN_COPY)}, ")
        self._wrap(
            source if is_out else destination, f"Shifted({self._add(index, _MISALIGN_COPY)}, "
        )

    def _drop_mask(self, index: int) -> None:
        number, opening = self._add(index, _DROP_MASK), self._next(index, "(")
        first = self._next(self.tokens.statement_start(index), "=") + 1
        instead = f"AscendC::Reg::CreateMask{self.tokens.one_line(index + 1, opening - 1)}()"
        self.tokens.prepend(first, f"mutation::kLive == {number} ? {instead} : ")


def plant_mutants(root: Path, file: str, mutants: list[Mutant]) -> None:
    """Rewrites the file in place, and appends to `mutants`. Mutant n is `mutants[n - 1]`."""
    planter = _Planter(file, (root / file).read_text(), mutants)
    planter.plant()
    (root / file).write_text(f'#include "{HEADER}"\n#line 1\n{planter.tokens.edited_text()}')
