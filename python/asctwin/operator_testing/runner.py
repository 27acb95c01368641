"""Runs cases in order: tiling, inputs, golden, kernel and verdict.

While a case's kernel is being built, the following cases are tiled, so that their kernels build at
the same time. Only builds leave the main thread.
"""

import io
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from asctwin._arrays import Array
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.inputs import case_seed
from asctwin.operator_testing.definition import Call, Definition, Operand, Tensor
from asctwin.operator_testing.golden.kept import Golden
from asctwin.operator_testing.host.code import RefusalError
from asctwin.operator_testing.host.replies import Tiling
from asctwin.operator_testing.kernel.launch import UNWRITTEN_BYTE
from asctwin.operator_testing.launcher import Launcher
from asctwin.operator_testing.operator import Operator
from asctwin.operator_testing.planning import Plan, Planner, filled, skip_if_it_misfits
from asctwin.operator_testing.results import standards
from asctwin.operator_testing.results.outputs import Output, OutputJudge, each_output
from asctwin.operator_testing.results.result import Result, judging_errors
from asctwin.operator_testing.results.unwritten import describe_unwritten, unwritten_elements
from asctwin.operator_testing.settings import UNWRITTEN_OUTPUT, Settings

LAUNCH_STAGE = "launch"


class Runner:
    def __init__(
        self,
        operator: Operator,
        golden: Golden | None,
        launcher: Launcher,
        settings: Settings,
        on_stage: Callable[[Case, str], None],
    ) -> None:
        self.planner = Planner(operator, golden, settings)
        self._operator = operator
        self._golden = golden
        self._launcher = launcher
        self._settings = settings
        self._on_stage = on_stage
        self._said: set[str] = set()

    def run(self, cases: Sequence[Case]) -> Iterator[Result]:
        """Raises if the host code does not build, since then no case can run."""
        unplanned, planned = deque(cases), deque[Plan]()
        for case in cases:
            self._on_stage(case, "host code")
            start = time.monotonic()
            plan = planned.popleft() if planned else self._plan(unplanned.popleft())
            self._on_stage(case, "kernel")
            while unplanned and self._launcher.is_building(plan):
                planned.append(self._plan(unplanned.popleft()))
                planned[-1].inputs = None  # they would fill the memory
            sys.stderr.write(plan.host_log.getvalue())
            result = self.finish(plan)
            result.seconds = time.monotonic() - start
            yield result

    def finish(self, plan: Plan) -> Result:
        result = plan.result
        for remark in (*plan.remarks, *self._remarks_on_the_golden(plan)):
            if remark not in self._said:
                self._said.add(remark)
                result.note(remark)
        if plan.call and result.tiling:
            with judging_errors(result):
                call, expected = self._inputs_and_expected(plan, plan.call)
            if result.went_wrong:
                skip_if_it_misfits(result)
                return result
            with judging_errors(result):
                self._judge(call, result.tiling, expected, result)
        return result

    def _plan(self, case: Case) -> Plan:
        plan = self.planner.plan(case)
        if plan.call and plan.result.tiling:
            self._launcher.start_build(plan.call, plan.result.tiling)
        return plan

    def _remarks_on_the_golden(self, plan: Plan) -> Iterator[str]:
        if plan.call is None or self._golden is None:
            return
        for tensor in (tensor for operand in plan.call.outputs for tensor in operand):
            standard = self._golden.standard_for(tensor.dtype)
            if standard and not standards.is_supported(standard):
                name = standard.get("standard")
                yield f"asctwin lacks the standard {name}, so the case's tolerances apply"

    def _inputs_and_expected(self, plan: Plan, call: Call) -> tuple[Call, list[list[Array]] | None]:
        case = plan.result.case
        self._on_stage(case, "inputs")
        inputs = self.planner.inputs(case, call) if plan.inputs is None else plan.inputs
        call, plan.inputs = filled(call, inputs), None
        if self._golden is None:
            return call, None
        self._on_stage(case, "golden")
        seed = case_seed(case, self._settings.seed)
        return call, self._golden.expected(case, *self._as_judged(call), inputs, seed)

    def _as_judged(self, call: Call) -> tuple[Definition, Call]:
        """An operator that declares no output works in place, so its inputs stand for them."""
        definition = self._operator.definition
        if definition.outputs:
            return definition, call
        return replace(definition, outputs=definition.inputs), replace(call, outputs=call.inputs)

    def _judge(
        self, call: Call, tiling: Tiling, expected: list[list[Array]] | None, result: Result
    ) -> None:
        definition, judged = self._as_judged(call)
        judge = OutputJudge(definition, judged, self._settings, result)
        operands, has_changed_inputs = self._launch(call, tiling, result)
        if self._golden and expected is not None:
            outputs = judge.against_golden(self._golden, operands, expected)
            result.was_compared = True
        else:
            outputs = list(each_output(definition, operands))
        if call.outputs and not self._settings.is_disabled(UNWRITTEN_OUTPUT):
            self._require_written(call, tiling, outputs, has_changed_inputs, result)
        for platform in () if result.went_wrong else result.case.other_platforms():
            cores, ub_bytes = platform
            where = f"with {cores} cores and {ub_bytes} bytes of UB"
            try:
                other = self._operator.tile(call, io.StringIO(), platform)
            except RefusalError:
                result.note(f"the tiling refuses the case {where}")
                continue
            if other != tiling:
                notes = len(result.details)
                with judging_errors(result):
                    judge.against_platform(operands, self._launch(call, other, result)[0])
                if result.went_wrong:
                    heading = f"tiled {where}, to key={other.key} blocks={other.blocks}:"
                    result.details.insert(notes, heading)
                    return

    def _require_written(
        self,
        call: Call,
        tiling: Tiling,
        outputs: list[Output],
        has_changed_inputs: bool,
        result: Result,
    ) -> None:
        definition = self._operator.definition

        def relaunch(fill: int) -> dict[str, Tensor]:
            operands, _ = self._launch(call, tiling, result, fill)
            return {output.name: output.tensor for output in each_output(definition, operands)}

        masks = unwritten_elements(outputs, relaunch)
        unused = [name for name, mask in masks.items() if mask.all()]
        # Only a golden can tell an output that is forgotten from one that this mode has no use for.
        may_be_unused = not result.has_golden and (has_changed_inputs or len(unused) < len(outputs))
        for name, mask in masks.items():
            if may_be_unused and name in unused:
                result.note(f"the kernel wrote nothing to {name}")
            else:
                result.fail(UNWRITTEN_OUTPUT, describe_unwritten(name, mask))

    def _launch(
        self, call: Call, tiling: Tiling, result: Result, fill: int = UNWRITTEN_BYTE
    ) -> tuple[list[Operand], bool]:
        """On copies of the inputs. Also returns whether the kernel changed those."""
        self._on_stage(result.case, "kernel")
        self._launcher.wait_for_build(call, tiling, result.case)
        self._on_stage(result.case, LAUNCH_STAGE)
        copy = replace(call, inputs=[tuple(map(_copied, operand)) for operand in call.inputs])
        outputs = self._launcher.launch(copy, tiling, fill, result) or list(copy.inputs)
        pairs = zip(call.tensors(), copy.tensors(), strict=True)
        return outputs, not result.has_golden and any(_data(a) != _data(b) for a, b in pairs)


def _copied(tensor: Tensor) -> Tensor:
    return replace(tensor, data=None if tensor.data is None else tensor.data.copy())


def _data(tensor: Tensor) -> bytes:
    return b"" if tensor.data is None else tensor.data.tobytes()
