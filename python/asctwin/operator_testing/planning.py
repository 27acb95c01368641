"""Takes a case as far as it goes without a kernel: its call, its inputs and its tiling."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from asctwin._arrays import Array
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.entry_calls import matched
from asctwin.operator_testing.cases.inputs import case_seed, make_inputs
from asctwin.operator_testing.definition import Call, Tensor
from asctwin.operator_testing.golden.kept import Golden
from asctwin.operator_testing.host.code import RefusalError
from asctwin.operator_testing.operator import Operator
from asctwin.operator_testing.results.result import (
    BAD_INPUT,
    GOLDEN_ERROR,
    TILING_REFUSAL,
    Result,
    Verdict,
    judging_errors,
)
from asctwin.operator_testing.settings import Settings
from asctwin.operator_testing.views import as_viewed

_MIB = 1 << 20
_REFUSALS = {BAD_INPUT, TILING_REFUSAL, GOLDEN_ERROR}


@dataclass
class Plan:
    """Without a call, the case got no further and its result is final."""

    result: Result
    call: Call | None = None
    inputs: list[list[Array]] | None = None  # if the host code needed them already
    host_log: io.StringIO = field(default_factory=io.StringIO)
    remarks: list[str] = field(default_factory=list)  # worth saying for one case only


class Planner:
    def __init__(self, operator: Operator, golden: Golden | None, settings: Settings) -> None:
        self._operator = operator
        self._golden = golden
        self._settings = settings

    def plan(self, case: Case) -> Plan:
        """Raises if the host code does not build, since then no case can run."""
        plan = Plan(result := Result(case, has_golden=self._golden is not None))
        with judging_errors(result):
            if case.defect:
                raise ValueError(case.defect)
            if reason := case.skip_reason(self._operator.layout.chip):
                result.skip(reason)
            else:
                case.require_well_formed()
        if result.verdict is Verdict.PASS:
            _ = self._operator.definition
            with judging_errors(result):
                self._tile(plan, self._call(plan))
            skip_if_it_misfits(result)
        return plan

    def inputs(self, case: Case, call: Call) -> list[list[Array]]:
        definition, seed = self._operator.definition, case_seed(case, self._settings.seed)
        inputs = make_inputs(case, definition, call, seed)
        if self._golden:
            inputs = self._golden.customize(case, definition, call, inputs, seed)
        for operand, arrays in zip(call.inputs, inputs, strict=True):
            for member, (tensor, array) in enumerate(zip(operand, arrays, strict=False)):
                if tensor.strides:
                    arrays[member] = as_viewed(tensor, _fitted(tensor, array))
        return inputs

    def with_inferred_outputs(self, case: Case, call: Call, log: io.StringIO) -> Call:
        definition, seed = self._operator.definition, case_seed(case, self._settings.seed)
        inputs = make_inputs(case, definition, call, seed) if self._host_reads_values() else None
        inferred = self._operator.with_inferred_outputs(filled(call, inputs), log)
        return case.with_output_dtypes(replace(call, outputs=inferred.outputs))

    def _call(self, plan: Plan) -> Call:
        case, definition = plan.result.case, self._operator.definition
        if case.entry_arguments is not None:
            case, left = matched(case, definition)
            plan.result.case = case
            plan.remarks += [f"{definition.type} has no place for the entry's {n}" for n in left]
        if names := ", ".join(case.undeclared_attributes(definition)):
            lack = f"{definition.type} has no attribute {names}"
            plan.remarks.append(f"{lack}, so only the golden gets it")
        call = case.call(definition)
        if any(t.strides for t in call.tensors()) and not self._operator.layout.reads_strides:
            plan.remarks.append("the host code reads no strides, so its inputs are made dense")
            dense = [tuple(replace(t, strides=None) for t in tensors) for tensors in call.inputs]
            call = replace(call, inputs=dense)
        return replace(call, is_deterministic=call.is_deterministic or self._settings.deterministic)

    def _tile(self, plan: Plan, call: Call) -> None:
        result, case, definition = plan.result, plan.result.case, self._operator.definition
        if case.is_borrowed and (reason := definition.unlisted_dtype(call)):
            return result.skip(reason)
        definition.require_operands(call)
        if reason := self._excess(call):
            return result.skip(reason)
        if not call.outputs:
            call = self.with_inferred_outputs(case, call, plan.host_log)
        if self._host_reads_values():
            plan.inputs = self.inputs(case, call)
        try:
            tiling = self._operator.tile(filled(call, plan.inputs), plan.host_log)
        except RefusalError as refusal:
            if not case.is_borrowed or case.entry_arguments is not None:
                raise
            whose = "it is another chip's case, which this one's tiling refuses"
            return result.skip(f"{whose}:\n{refusal}")
        result.tiling = tiling
        if reason := self._excess(call, tiling.workspace_bytes):
            return result.skip(reason)
        plan.call = call

    def _host_reads_values(self) -> bool:
        return any(parameter.host_reads_value for parameter in self._operator.definition.inputs)

    def _excess(self, call: Call, workspaces: Sequence[int] = ()) -> str | None:
        size, limit = (call.nbytes + sum(workspaces)) / _MIB, self._settings.max_memory
        if size <= limit:
            return None
        return f"its buffers take {size:,.1f} MiB, and --max-memory is {limit:g} MiB"


def skip_if_it_misfits(result: Result) -> None:
    """An entry's code may turn a call into one that its kernel takes, and it has not run here."""
    causes = {problem.cause for problem in result.problems}
    if result.case.entry_arguments is not None and causes and causes <= _REFUSALS:
        result.details.insert(0, "it is a call of the aclnn entry, and does not fit the kernel:")
        result.skip("")


def filled(call: Call, inputs: list[list[Array]] | None) -> Call:
    """With copies, so that neither the golden nor the kernel sees what the other changes."""
    if inputs is None:
        return call

    def fill(tensor: Tensor, array: Array) -> Tensor:
        return replace(tensor, data=tensor.dtype.pack(_fitted(tensor, array)))

    pairs = zip(call.inputs, inputs, strict=True)
    return replace(call, inputs=[tuple(map(fill, operand, arrays)) for operand, arrays in pairs])


def _fitted(tensor: Tensor, array: Array) -> Array:
    shape = tensor.dtype.numpy_shape(tensor.shape)
    if array.size != np.prod(shape):
        raise ValueError(f"the input function gave the shape {array.shape} for one of {shape}")
    return array.astype(tensor.dtype.numpy_dtype, copy=False)
