"""Runs an operator's cases in another process, so that a crash or a hang costs one case."""

import os
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from multiprocessing import Pipe
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

from asctwin.driver.children import child_process
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.coverage.reach import Reach
from asctwin.operator_testing.exploring.explorer import EXPLORING
from asctwin.operator_testing.results.result import OUT_OF_MEMORY, Result, Verdict
from asctwin.operator_testing.runner import LAUNCH_STAGE
from asctwin.operator_testing.settings import Extras, Settings
from asctwin.repository.discovery import Target

_POLL_SECONDS = 0.1
_MOST_LOSSES_IN_A_ROW = 3
_MOST_PRINTED_BYTES = 4000
_MIB = 1 << 20


@dataclass(frozen=True)
class Limits:
    """For each case. The time includes its builds, and the memory is what is resident."""

    seconds: float
    mebibytes: float


class _LossError(Exception):
    """The process is gone. If it gave up by itself, then a new one would too."""

    def __init__(self, cause: str, text: str, is_final: bool = False) -> None:
        self.cause, self.text, self.is_final = cause, text, is_final


class _Process:
    def __init__(self, stack: ExitStack, start: object) -> None:
        (their_requests, self._requests), (self._replies, their_replies) = Pipe(False), Pipe(False)
        self._output = stack.enter_context(TemporaryFile("a+b"))  # noqa: SIM115
        self._printed = 0
        stack.enter_context(self._requests)
        stack.enter_context(self._replies)
        with their_requests, their_replies:
            descriptors = (their_requests.fileno(), their_replies.fileno())
            words = [sys.executable, "-P", "-m", "asctwin.repository.service"]
            self._child = stack.enter_context(
                child_process(
                    [*words, *map(str, descriptors)],
                    stdin=subprocess.DEVNULL,
                    stdout=self._output,
                    stderr=self._output,
                    pass_fds=descriptors,
                    process_group=0,  # Ctrl-C is for the parent, whose end is also this one's
                )
            )
        self.send(start)

    def send(self, message: object) -> None:
        with suppress(BrokenPipeError):  # the next reply says why
            self._requests.send(message)

    def reply(self) -> Any:
        """None if there is none yet."""
        try:
            return self._replies.recv() if self._replies.poll(_POLL_SECONDS) else None
        except (EOFError, OSError):
            code = self._child.wait()
            how = f"exited with {code}" if code >= 0 else f"died: {signal.strsignal(-code)}"
            raise _LossError("crash", f"its process {how}") from None

    def resident_mebibytes(self) -> float:
        pages = int(Path(f"/proc/{self._child.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / _MIB

    def printed(self, end: int | None = None) -> str:
        """The end of what it has printed since the last call."""
        end = os.fstat(self._output.fileno()).st_size if end is None else end
        start, self._printed = max(self._printed, end - _MOST_PRINTED_BYTES), end
        return os.pread(self._output.fileno(), end - start, start).decode(errors="replace").rstrip()


class Worker:
    """`on_wait` gets the current case and its stage, several times a second. It may raise."""

    def __init__(
        self,
        target: Target,
        settings: Settings,
        extras: Extras,
        limits: Limits,
        on_wait: Callable[[Case, str], None] = lambda *_: None,
    ) -> None:
        self._start = (target.folder, replace(settings, op=target.op), extras)
        self._limits, self._on_wait = limits, on_wait
        self._stack = ExitStack()
        self._process: _Process | None = None
        self._case, self._stage = Case(EXPLORING, "", {}), "start"
        self._losses = 0
        self._end: _LossError | None = None  # why no more cases are tried

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stack.close()
        self._process = None

    def run(self, cases: Sequence[Case]) -> Iterator[Result]:
        left = deque(cases)
        while left and not self._end:
            self._case = left[0]
            try:
                for result in self._ask("run", list(left)):
                    left.popleft()
                    yield result
            except _LossError as loss:
                yield self._lost(left.popleft(), loss)
        for case in left:
            assert self._end
            result = Result(case)
            result.fail(self._end.cause, self._end.text, Verdict.ERROR)
            yield result

    def explore(self, cases: Sequence[Case], failed: Collection[str]) -> Iterator[Result]:
        """A case that ends the process ends the search."""
        self._case = Case(EXPLORING, "", {})
        try:
            yield from () if self._end else self._ask("explore", cases, failed)
        except _LossError as loss:
            yield self._lost(self._case, loss)

    def reach(self) -> Reach:
        """Of the cases since the last one that ended a process."""
        if self._process is None:
            return Reach()
        try:
            (reach,) = self._ask("reach")
        except _LossError as loss:
            self.close()
            raise ValueError(f"its coverage could not be read: {loss.text}") from None
        assert isinstance(reach, Reach)
        return reach

    def _ask(self, *request: object) -> Iterator[Any]:
        process = self._process = self._process or _Process(self._stack, self._start)
        process.send(request)
        self._stage, deadline = "start", time.monotonic() + self._limits.seconds
        while True:
            match process.reply():
                case ("stage", case, stage):
                    if case.cells != self._case.cells:
                        deadline = time.monotonic() + self._limits.seconds
                    self._case, self._stage = case, stage
                case ("result", result, printed):
                    self._losses = 0
                    result.details[:0] = filter(None, [process.printed(printed)])
                    yield result
                    deadline = time.monotonic() + self._limits.seconds
                case ("done", answer):
                    yield from () if answer is None else [answer]
                    return
                case ("failure", cause, text):
                    raise _LossError(cause, text, is_final=True)
                case None if time.monotonic() > deadline:
                    limit = f"{self._limits.seconds:g} s"
                    raise _LossError("timeout", f"it ran past --case-timeout, which is {limit}")
            if process.resident_mebibytes() > self._limits.mebibytes:
                limit = f"{self._limits.mebibytes:,.0f} MiB"
                raise _LossError(
                    OUT_OF_MEMORY, f"it took more than --case-memory, which is {limit}"
                )
            self._on_wait(self._case, self._stage)

    def _lost(self, case: Case, loss: _LossError) -> Result:
        result = Result(case)
        result.note(self._process.printed() if self._process else "")
        self.close()
        is_kernels = self._stage == LAUNCH_STAGE and loss.cause != OUT_OF_MEMORY
        text = loss.text if loss.is_final else f"{loss.text} (in the {self._stage} stage)"
        result.fail(loss.cause, text, Verdict.FAIL if is_kernels else Verdict.ERROR)
        self._losses += loss.cause != OUT_OF_MEMORY  # which a smaller case may well escape
        if loss.is_final:
            self._end = _LossError(loss.cause, f"it cannot run either; see {case.name}")
        elif self._losses == _MOST_LOSSES_IN_A_ROW:
            why = f"not run, since {self._losses} cases in a row ended their process"
            self._end = _LossError(loss.cause, why)
        return result
