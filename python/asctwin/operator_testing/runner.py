"""Runs one case: inputs, tiling, kernel, golden and verdict."""

import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum

import numpy as np

from asctwin._arrays import Array
from asctwin.driver.errors import CompilerError
from asctwin.kernel import KernelError
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.inputs import case_seed, make_inputs
from asctwin.operator_testing.definition import Call, Operand, Tensor
from asctwin.operator_testing.golden.script import Golden
from asctwin.operator_testing.host.code import TilingError
from asctwin.operator_testing.host.replies import Tiling
from asctwin.operator_testing.operator import Operator
from asctwin.operator_testing.results.judging import judge, limits_of


class Verdict(Enum):
    PASS = "passed"
    FAIL = "failed"  # the operator's fault: a refusal, a finding or a mismatch
    ERROR = "could not run"  # a malformed row, a failing golden or a kernel that does not build
    SKIP = "skipped"


@dataclass
class Result:
    case: Case
    verdict: Verdict = Verdict.PASS
    details: list[str] = field(default_factory=list)
    tiling: Tiling | None = None
    seconds: float = 0.0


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
        self._definition = operator.definition
        self._golden = golden
        self._seed = seed
        self._memory_limit = memory_limit
        self._on_stage = on_stage
        self._known_keys: dict[int, str] = {}
        self._reached_keys: set[int] = set()
        self._broken_builds: dict[object, str] = {}  # and the case that showed each one's errors

    def unreached_keys(self) -> dict[int, str]:
        """Among those of the dtypes that ran, with their template arguments."""
        return {k: text for k, text in self._known_keys.items() if k not in self._reached_keys}

    def run(self, case: Case) -> Result:
        result, start = Result(case), time.monotonic()
        try:
            self._run(case, result)
        except (TilingError, KernelError) as error:
            result.verdict = Verdict.FAIL
            result.details.append(str(error).rstrip())
        except (ValueError, TypeError, OverflowError, MemoryError) as error:
            result.verdict = Verdict.ERROR
            result.details.append(f"{case.place or 'the command line'}: {error}".rstrip())
        result.seconds = time.monotonic() - start
        return result

    def _run(self, case: Case, result: Result) -> None:
        if case.defect:
            raise ValueError(case.defect)
        if self._skips(result, case.skip_reason()):
            return
        call = case.call(self._definition)
        self._definition.require_operands(call)
        if self._skips(result, self._excess([*call.inputs, *call.outputs])):
            return
        self._on_stage("inputs")
        seed = case_seed(case, self._seed)
        inputs = make_inputs(case, self._definition, call, seed)
        if not call.outputs:
            call = case.with_output_dtypes(
                self._operator.with_inferred_outputs(_filled(call, inputs))
            )
        inputs = self._golden.customize(case, self._definition, call, inputs, seed)
        call = _filled(call, inputs)

        self._on_stage("tiling")
        tiling = result.tiling = self._operator.tile(call)
        if self._skips(result, self._excess([*call.inputs, *call.outputs], tiling.workspace_bytes)):
            return
        self._on_stage("golden")
        expected = self._golden.expected(case, self._definition, call, inputs, seed)
        self._on_stage("kernel")
        self._judge(call, self._launch(call, tiling, result), expected, result)

    def _launch(self, call: Call, tiling: Tiling, result: Result) -> list[Operand]:
        build = (tiling.key, *self._definition.dtypes_of(call).items())
        if build in self._broken_builds:
            raise ValueError(f"the kernel does not build; see {self._broken_builds[build]}")
        try:
            self._known_keys |= self._operator.keys(call)
            self._reached_keys.add(tiling.key)
            with warnings.catch_warnings(record=True, action="always") as caught:
                outputs = self._operator.launch(call, tiling)
        except CompilerError:
            self._broken_builds[build] = result.case.name
            raise
        result.details += [str(warning.message).rstrip() for warning in caught]
        return outputs

    def _judge(
        self, call: Call, outputs: list[Operand], expected: list[list[Array]], result: Result
    ) -> None:
        from_floats = any(not t.dtype.is_integer for operand in call.inputs for t in operand)
        for index, parameter in enumerate(self._definition.outputs):
            tensors, arrays = outputs[index], expected[index]
            if tensors and not arrays:
                result.details.append(f"{parameter.name} is not compared: the golden gives none")
            elif tensors and len(tensors) != len(arrays):
                counts = f"{len(arrays)} arrays for the {len(tensors)} of {parameter.name}"
                raise ValueError(f"the golden returned {counts}")
            for member, (got, want) in enumerate(zip(tensors, arrays, strict=False)):
                limits = limits_of(result.case, index, member, got.dtype)
                judgement = judge(got, want, limits, from_floats)
                name = f"{parameter.name}[{member}]" if parameter.is_list else parameter.name
                result.details += [f"{name}: {judgement.text}"] if judgement.text else []
                result.verdict = result.verdict if judgement.passed else Verdict.FAIL

    def _excess(self, operands: Sequence[Operand], workspaces: Sequence[int] = ()) -> str | None:
        size = sum(tensor.nbytes for operand in operands for tensor in operand) + sum(workspaces)
        if size <= self._memory_limit:
            return None
        limit = f"{self._memory_limit / 2**20:g}"
        return f"its buffers take {size / 2**20:,.1f} MiB, and --max-memory is {limit} MiB"

    @staticmethod
    def _skips(result: Result, reason: str | None) -> bool:
        if reason:
            result.verdict, result.details = Verdict.SKIP, [reason]
        return bool(reason)


def _filled(call: Call, inputs: list[list[Array]]) -> Call:
    """With copies, so that neither the golden nor the kernel sees what the other changes."""

    def fill(tensor: Tensor, array: Array) -> Tensor:
        shape = tensor.dtype.numpy_shape(tensor.shape)
        if array.size != np.prod(shape):
            raise ValueError(f"the input function gave the shape {array.shape} for one of {shape}")
        return replace(
            tensor, data=tensor.dtype.pack(array.astype(tensor.dtype.numpy_dtype, copy=False))
        )

    pairs = zip(call.inputs, inputs, strict=True)
    return replace(call, inputs=[tuple(map(fill, operand, arrays)) for operand, arrays in pairs])
