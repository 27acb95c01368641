"""Runs cases in order: tiling, inputs, golden, kernel and verdict.

While a case's kernel is being built, the following cases are tiled, so that their kernels build at
the same time. Only builds leave the main thread.
"""

import io
import os
import sys
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from multiprocessing.pool import AsyncResult, ThreadPool

import numpy as np

from asctwin._arrays import Array
from asctwin.driver.errors import CompilerError
from asctwin.kernel import KernelError
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.inputs import case_seed, make_inputs
from asctwin.operator_testing.definition import Call, Operand, Tensor
from asctwin.operator_testing.golden.kept import Golden
from asctwin.operator_testing.host.code import RefusalError, TilingError
from asctwin.operator_testing.host.replies import Tiling
from asctwin.operator_testing.kernel.builder import Variant
from asctwin.operator_testing.operator import Operator
from asctwin.operator_testing.results.judging import judge_outputs
from asctwin.operator_testing.results.result import Result, Verdict


@dataclass
class _Plan:
    """A case up to its tiling. Without a call, it got no further and its result is final."""

    result: Result
    call: Call | None = None
    inputs: list[list[Array]] | None = None  # if the host code needed them already
    host_log: io.StringIO = field(default_factory=io.StringIO)


class Runner:
    def __init__(
        self,
        operator: Operator,
        golden: Golden,
        seed: int,
        memory_limit: int,
        on_stage: Callable[[str], None],
    ) -> None:
        self._operator = operator
        self._golden = golden
        self._seed = seed
        self._memory_limit = memory_limit
        self._on_stage = on_stage
        # Unlike concurrent.futures, it does not wait for its threads after Ctrl-C.
        self._pool = ThreadPool(len(os.sched_getaffinity(0)))
        self._builds: dict[Variant, AsyncResult[object]] = {}
        self._broken_builds: dict[Variant, str] = {}  # and the case that showed each one's errors
        self._known_keys: dict[int, str] = {}
        self._reached_keys: set[int] = set()
        self._mentioned_attributes: set[str] = set()
        self._unplanned: deque[Case] = deque()
        self._planned: deque[_Plan] = deque()

    def unreached_keys(self) -> dict[int, str]:
        """Among those of the dtypes that ran, with their template arguments."""
        return {k: text for k, text in self._known_keys.items() if k not in self._reached_keys}

    def run(self, cases: Sequence[Case]) -> Iterator[Result]:
        """Raises if the host code does not build, since then no case can run."""
        self._unplanned.extend(cases)
        try:
            while self._planned or self._unplanned:
                self._on_stage("host code")
                start = time.monotonic()
                plan = self._planned.popleft() if self._planned else self._plan_next()
                sys.stderr.write(plan.host_log.getvalue())
                with _judging_errors(plan.result):
                    self._finish(plan)
                plan.result.seconds = time.monotonic() - start
                yield plan.result
        finally:
            self._pool.terminate()

    def _plan_next(self) -> _Plan:
        plan = _Plan(Result(case := self._unplanned.popleft()))
        with _judging_errors(plan.result):
            if case.defect:
                raise ValueError(case.defect)
            if not _skips(plan.result, case.skip_reason(self._operator.layout.chip)):
                case.require_well_formed()
        if plan.result.verdict is Verdict.PASS:
            definition = self._operator.definition
            with _judging_errors(plan.result):
                self._mention(case.undeclared_attributes(definition), plan.result)
                self._tile(plan, case.call(definition))
        return plan

    def _mention(self, attributes: Sequence[str], result: Result) -> None:
        if names := [name for name in attributes if name not in self._mentioned_attributes]:
            self._mentioned_attributes.update(names)
            lack = f"{self._operator.definition.type} has no attribute {', '.join(names)}"
            result.details.append(f"{lack}, so only the golden gets it")

    def _tile(self, plan: _Plan, call: Call) -> None:
        result, case, definition = plan.result, plan.result.case, self._operator.definition
        if case.is_borrowed and _skips(result, definition.unlisted_dtype(call)):
            return
        definition.require_operands(call)
        if _skips(result, self._excess(call)):
            return
        seed = case_seed(case, self._seed)
        needs_values = any(parameter.host_reads_value for parameter in definition.inputs)
        inputs = make_inputs(case, definition, call, seed) if needs_values else None
        if not call.outputs:
            inferred = self._operator.with_inferred_outputs(_filled(call, inputs), plan.host_log)
            call = case.with_output_dtypes(replace(call, outputs=inferred.outputs))
        if inputs is not None:
            plan.inputs = self._golden.customize(case, definition, call, inputs, seed)
        try:
            tiling = result.tiling = self._operator.tile(_filled(call, plan.inputs), plan.host_log)
        except RefusalError as refusal:
            if not case.is_borrowed:
                raise
            _skips(
                result, f"it is another chip's case, which this one's tiling refuses:\n{refusal}"
            )
            return
        if _skips(result, self._excess(call, tiling.workspace_bytes)):
            return
        variant = self._operator.variant(call, tiling)
        if variant not in self._builds:
            self._builds[variant] = self._pool.apply_async(self._operator.kernel, [variant])
        plan.call = call

    def _finish(self, plan: _Plan) -> None:
        result, case, call, tiling = plan.result, plan.result.case, plan.call, plan.result.tiling
        if call is None or tiling is None:
            return
        definition, seed = self._operator.definition, case_seed(case, self._seed)
        self._on_stage("kernel")
        build = self._builds[self._operator.variant(call, tiling)]
        while self._unplanned and not build.ready():
            self._planned.append(self._plan_next())
            self._planned[-1].inputs = None  # they would fill the memory
        self._on_stage("inputs")
        if (inputs := plan.inputs) is None:
            inputs = make_inputs(case, definition, call, seed)
            inputs = self._golden.customize(case, definition, call, inputs, seed)
        call = _filled(call, inputs)
        self._on_stage("golden")
        expected = self._golden.expected(case, definition, call, inputs, seed)
        self._on_stage("kernel")
        judge_outputs(definition, call, self._launch(call, tiling, result), expected, result)

    def _launch(self, call: Call, tiling: Tiling, result: Result) -> list[Operand]:
        variant = self._operator.variant(call, tiling)
        if variant in self._broken_builds:
            raise ValueError(f"the kernel does not build; see {self._broken_builds[variant]}")
        self._reached_keys.add(tiling.key)
        try:
            self._builds[variant].get()
        except CompilerError:
            self._broken_builds[variant] = result.case.name
            raise
        self._known_keys |= self._operator.keys(call)
        with warnings.catch_warnings(record=True, action="always") as caught:
            outputs = self._operator.launch(call, tiling)
        result.details += [str(warning.message).rstrip() for warning in caught]
        return outputs

    def _excess(self, call: Call, workspaces: Sequence[int] = ()) -> str | None:
        tensors = [tensor for operand in (*call.inputs, *call.outputs) for tensor in operand]
        size = sum(tensor.nbytes for tensor in tensors) + sum(workspaces)
        if size <= self._memory_limit:
            return None
        limit = f"{self._memory_limit / 2**20:g}"
        return f"its buffers take {size / 2**20:,.1f} MiB, and --max-memory is {limit} MiB"


@contextmanager
def _judging_errors(result: Result) -> Iterator[None]:
    place = result.case.place or "the command line"
    try:
        yield
    except (TilingError, KernelError) as error:
        result.verdict = Verdict.FAIL
        result.details.append(str(error).rstrip())
    except MemoryError:
        result.verdict = Verdict.ERROR
        result.details.append(f"{place}: out of memory; a lower --max-memory skips such a case")
    except (ValueError, TypeError, OverflowError) as error:
        result.verdict = Verdict.ERROR
        result.details.append(f"{place}: {error}".rstrip())


def _skips(result: Result, reason: str | None) -> bool:
    if reason:
        result.verdict = Verdict.SKIP
        result.details.append(reason)
    return bool(reason)


def _filled(call: Call, inputs: list[list[Array]] | None) -> Call:
    """With copies, so that neither the golden nor the kernel sees what the other changes."""

    def fill(tensor: Tensor, array: Array) -> Tensor:
        shape = tensor.dtype.numpy_shape(tensor.shape)
        if array.size != np.prod(shape):
            raise ValueError(f"the input function gave the shape {array.shape} for one of {shape}")
        return replace(
            tensor, data=tensor.dtype.pack(array.astype(tensor.dtype.numpy_dtype, copy=False))
        )

    if inputs is None:
        return call
    pairs = zip(call.inputs, inputs, strict=True)
    return replace(call, inputs=[tuple(map(fill, operand, arrays)) for operand, arrays in pairs])
