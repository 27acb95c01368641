"""Holds a launch's outputs to the golden, and to those of the same call on another platform."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from asctwin._arrays import Array
from asctwin.operator_testing.definition import Call, Definition, Operand, Tensor
from asctwin.operator_testing.golden.kept import Golden
from asctwin.operator_testing.golden.script import GoldenError
from asctwin.operator_testing.kernel.launch import UNWRITTEN_BYTE
from asctwin.operator_testing.results import standards
from asctwin.operator_testing.results.judging import judge, limits_of, values_of
from asctwin.operator_testing.results.result import Result
from asctwin.operator_testing.results.rounding import judge_up_to_rounding
from asctwin.operator_testing.settings import SPEC_TOLERANCE, WRONG_SHAPE, Settings

MISMATCH = "mismatch"


class Output(NamedTuple):
    name: str
    position: int
    member: int
    tensor: Tensor
    want: Array | None = None


def each_output(definition: Definition, operands: list[Operand]) -> Iterator[Output]:
    for index, (parameter, tensors) in enumerate(zip(definition.outputs, operands, strict=True)):
        for member, tensor in enumerate(tensors):
            name = f"{parameter.name}[{member}]" if parameter.is_list else parameter.name
            yield Output(name, index, member, tensor)


@dataclass
class OutputJudge:
    """For one case. It writes to `result`."""

    definition: Definition
    call: Call
    settings: Settings
    result: Result

    def against_golden(
        self, golden: Golden, operands: list[Operand], expected: list[list[Array]]
    ) -> list[Output]:
        """Returns the outputs whose every element the kernel had to write."""
        outputs = list(self._with_expected(operands, expected))
        trial = replace(self, result=Result(self.result.case))
        trial._judge_all(golden, outputs)
        if trial.result.went_wrong and golden.compares:
            arrays = [values_of(o.tensor) for o in outputs] + [_want(o) for o in outputs]
            case, copies = self.result.case, [array.copy() for array in arrays]
            answer = golden.compare(case, self.definition, self.call, copies)
            if answer is True:
                self.result.note("its outputs differ, in ways that the golden's `compare` allows")
                return []
            if answer is not False:
                self._judge_all(golden, _prepared(outputs, answer))
                return []
        self.result.details += trial.result.details
        for problem in trial.result.problems:
            self.result.fail(problem.cause, problem.message)
        return [o for o in outputs if _want(o).size == values_of(o.tensor).size]

    def against_platform(self, first: list[Operand], other: list[Operand]) -> None:
        pairs = (each_output(self.definition, operands) for operands in (first, other))
        for (name, _, _, want, _), (_, _, _, got, _) in zip(*pairs, strict=True):
            if got.shape != want.shape:
                text = f"the shape is {got.shape}, and at first it was {want.shape}"
            else:
                judgement = judge_up_to_rounding(got, values_of(want), self.call)
                text = "" if judgement.passed else judgement.text
            if text:
                self.result.fail("platform-dependence", f"{name} changes: {text}")

    def _with_expected(
        self, operands: list[Operand], expected: list[list[Array]]
    ) -> Iterator[Output]:
        for parameter, tensors, arrays in zip(
            self.definition.outputs, operands, expected, strict=True
        ):
            if tensors and not arrays:
                self.result.note(f"{parameter.name} is not compared: the golden gives none")
            elif tensors and len(tensors) != len(arrays):
                counts = f"{len(arrays)} arrays for the {len(tensors)} of {parameter.name}"
                raise GoldenError(f"the golden returned {counts}")
        outputs = list(each_output(self.definition, operands))
        has_written = not all(_is_untouched(output.tensor) for output in outputs)
        for output in outputs:
            if not (arrays := expected[output.position]):
                continue
            want = arrays[output.member]
            # The vendor's test kit starts outputs as ones, so goldens give an unused one as such.
            if has_written and want.size and _is_untouched(output.tensor) and (want == 1).all():
                self.result.note(f"the kernel wrote nothing to {output.name}, nor has to")
            else:
                yield output._replace(want=want)

    def _judge_all(self, golden: Golden, outputs: list[Output]) -> None:
        for output in outputs:
            if self._has_its_shape(output):
                standard = golden.standard_for(output.tensor.dtype)
                is_usable = standard is not None and standards.is_supported(standard)
                self._judge_values(output, standard if is_usable else None)

    def _has_its_shape(self, output: Output) -> bool:
        """Extents of 1 do not count, and a flat array from the golden states no shape."""
        got, want = output.tensor, _want(output).shape
        shape = got.dtype.numpy_shape(got.shape)
        origin = shape if got.origin_shape is None else got.dtype.numpy_shape(got.origin_shape)
        is_alike = len(want) <= 1 or _squeezed(want) in (_squeezed(shape), _squeezed(origin))
        is_excused = self.settings.is_disabled(WRONG_SHAPE)
        if math.prod(want) == math.prod(shape) and (is_alike or is_excused):
            return True
        text = f"{output.name}: the shape is {shape}, and the golden's is {want}"
        self.result.fail(WRONG_SHAPE, text)
        return False

    def _judge_values(self, output: Output, standard: standards.Standard | None) -> None:
        """Where the row and the golden both state a tolerance, either will do."""
        name, got, want, case = output.name, output.tensor, _want(output), self.result.case
        limits = limits_of(case, output.position, output.member, got.dtype)
        from_floats = any(not t.dtype.is_integer for operand in self.call.inputs for t in operand)
        listed = judge(got, want, limits, from_floats)
        complaint = None if standard is None else standards.complaint(standard, got, want, limits)
        if listed.passed and not complaint:
            self.result.note(listed.text and f"{name}: {listed.text}")
            return
        # A row's tolerances were not chosen for the shapes that exploring makes of it.
        if case.origin and judge_up_to_rounding(got, want, self.call).passed:
            return
        own = standard and f"the golden's standard, {standard['standard']}"
        if complaint == "":
            self.result.note(f"{name} misses the case's tolerances, but meets {own}")
        elif not listed.passed:
            self.result.fail(MISMATCH, f"{name}: {listed.text}")
        elif case.value("precision_tolerances") or self.settings.is_disabled(SPEC_TOLERANCE):
            self.result.note(f"{name} meets the case's tolerances, but misses {own}")
        else:
            self.result.fail(SPEC_TOLERANCE, f"{name} misses {own}: {complaint}")


def _is_untouched(tensor: Tensor) -> bool:
    assert tensor.data is not None
    return bool((tensor.data.reshape(-1).view(np.uint8) == UNWRITTEN_BYTE).all())


def _want(output: Output) -> Array:
    assert output.want is not None
    return output.want


def _squeezed(shape: tuple[int, ...]) -> list[int]:
    return [0] if 0 in shape else [extent for extent in shape if extent != 1]


def _prepared(outputs: list[Output], arrays: list[Array]) -> list[Output]:
    """With what the golden's `pre_compare` made of both sides."""
    if len(arrays) != 2 * len(outputs):
        raise GoldenError(f"pre_compare returned {len(arrays)} arrays for {2 * len(outputs)}")
    prepared = []
    for output, got, want in zip(outputs, arrays, arrays[len(outputs) :], strict=False):
        dtype = output.tensor.dtype
        shape = got.shape[:-1] if dtype.name == "complex32" else got.shape
        tensor = Tensor(dtype, shape, data=dtype.pack(got.astype(dtype.numpy_dtype)))
        prepared.append(output._replace(tensor=tensor, want=want))
    return prepared
