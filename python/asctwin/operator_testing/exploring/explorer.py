"""Draws cases, runs those that promise something new, and shrinks the ones that fail."""

import io
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.cases.entry_calls import matched
from asctwin.operator_testing.definition import Operand
from asctwin.operator_testing.exploring.family import Family, Sizes
from asctwin.operator_testing.exploring.randomness import sign_of_randomness
from asctwin.operator_testing.exploring.retyping import retyped
from asctwin.operator_testing.exploring.shrinking import shrink
from asctwin.operator_testing.exploring.sizes import emptied, other_platforms, propose, tile_sizes
from asctwin.operator_testing.host.code import RefusalError, TilingError
from asctwin.operator_testing.launcher import Launcher
from asctwin.operator_testing.operator import Operator
from asctwin.operator_testing.planning import Plan
from asctwin.operator_testing.results.result import (
    BAD_INPUT,
    GOLDEN_ERROR,
    MISSING_MODULE,
    TILING_ERROR,
    Result,
    Verdict,
)
from asctwin.operator_testing.runner import Runner
from asctwin.operator_testing.settings import WRONG_SHAPE, Settings
from asctwin.operators import Platform

EXPLORING = "exploring"  # the name of a result that is about no one case
_CANDIDATES = 4  # that are tiled for each case that runs
_SHARE_RETYPED, _SHARE_EMPTIED = 0.1, 0.05  # of the proposals
_MENTIONS_EMPTY_TENSORS = re.compile(r"empty(?!\(\))", re.I)
_MOST_MISSES = 200  # in a row: proposals that are refused, or that were made before
_MOST_GOLDEN_REFUSALS = 10  # in a row
# That the tries at shrinking one case may have in all. A limit on time would not be repeatable.
_SHRINKING_BYTES = 96 << 20
# These say that a proposal is no valid call, rather than that the operator is wrong.
_INVALID = (GOLDEN_ERROR, WRONG_SHAPE, BAD_INPUT)


@dataclass(frozen=True)
class _Draft:
    family: Family
    sizes: Sizes
    platforms: Sequence[Platform] = ()

    @property
    def identity(self) -> object:
        return self.family, *self.sizes.items()


class Explorer:
    """`arcs_reached` grows whenever a launch takes a new branch."""

    def __init__(
        self,
        operator: Operator,
        runner: Runner,
        launcher: Launcher,
        settings: Settings,
        arcs_reached: Callable[[], int],
    ) -> None:
        self._operator, self._runner, self._launcher = operator, runner, launcher
        self._settings, self._arcs_reached = settings, arcs_reached
        self._random = Random(f"{settings.seed} {operator.layout.name}")
        self._parents: list[_Draft] = []  # the drafts that reached new branches
        self._retyped: dict[Family, list[Family]] = {}
        self._tiles: dict[Family, set[int]] = {}
        self._spent: set[object] = set()  # the drafts that were refused, or that ran
        self._situations: set[object] = set()
        self._first_failures: dict[object, str] = {}
        self._can_infer = True
        self._last_refusal = "it had run already"

    def explore(self, origins: Sequence[Case], count: int) -> Iterator[Result]:
        definition = self._operator.definition
        if sign := sign_of_randomness(definition, self._operator.layout):
            yield _skipped(f"{definition.type} is left out as random by design: {sign}")
            return
        families = list(self._families(origins))
        if not families:
            yield _skipped("no case is a valid call with an extent above 1 that can be varied")
            return
        made = refusals = 0
        while made < count:
            start, name = time.monotonic(), f"explored_{self._settings.seed}_{made + 1}"
            chosen = self._choose(families, name)
            if chosen is None or refusals == _MOST_GOLDEN_REFUSALS:
                lack = f"after {made} of {count} cases, no new shape was accepted"
                yield _skipped(f"{lack}. Of the last one:\n{self._last_refusal}")
                return
            draft, plan = chosen
            arcs = self._arcs_reached()
            result = self._runner.finish(plan)
            if not _is_valid(result):
                refusals, self._last_refusal = refusals + 1, result.details[-1]
                continue
            made, refusals = made + 1, 0
            if result.verdict is Verdict.FAIL:
                result = self._shrunk(draft, result)
            elif self._arcs_reached() > arcs:
                self._parents.append(draft)
            result.seconds = time.monotonic() - start
            yield result
            if any(problem.cause == MISSING_MODULE for problem in result.problems):
                return

    def _families(self, origins: Sequence[Case]) -> Iterator[Family]:
        definition = self._operator.definition
        for case in origins:
            with suppress(ValueError, TypeError, OverflowError):  # its own run has said why
                if case.defect or case.skip_reason(self._operator.layout.chip):
                    continue
                case = case if case.entry_arguments is None else matched(case, definition)[0]
                family = Family(definition, case, case.call(definition))
                if family.extents and not definition.unlisted_dtype(family.call):
                    family.case("", {}, ())
                    yield family

    def _choose(self, families: Sequence[Family], name: str) -> tuple[_Draft, Plan] | None:
        """Of a few proposals that the tiling accepts, the one with the most that is new."""
        candidates: list[tuple[_Draft, Plan]] = []
        misses = 0
        while len(candidates) < _CANDIDATES and misses < _MOST_MISSES:
            draft = self._propose(families)
            plan = None if draft.identity in self._spent else self._plan(draft, name)
            if plan is None:
                self._spent.add(draft.identity)
                misses += 1
                continue
            candidates.append((draft, plan))
            if plan.result.tiling:
                self._tiles.setdefault(draft.family, set()).update(tile_sizes(plan.result.tiling))
            if self._novelty(plan) > 1:
                break
        if not candidates:
            return None
        draft, plan = max(candidates, key=lambda candidate: self._novelty(candidate[1]))
        self._spent.add(draft.identity)
        self._situations.add(_situation(plan))
        return draft, plan

    def _propose(self, families: Sequence[Family]) -> _Draft:
        random, platform = self._random, self._operator.platform
        if self._parents and random.random() < 0.5:
            parent = random.choice(self._parents)
        else:
            parent = _Draft(self._draw_family(families), {})
        tiles = sorted(self._tiles.get(parent.family, ()))
        sizes = propose(random, parent.family, parent.sizes, tiles, platform.cores)
        if self._takes_empty_tensors and random.random() < _SHARE_EMPTIED:
            sizes = emptied(random, parent.family, sizes)
        return _Draft(parent.family, sizes, other_platforms(random, platform))

    def _draw_family(self, families: Sequence[Family]) -> Family:
        """Now and then it has dtypes that none of these has."""
        family = self._random.choice(families)
        if self._random.random() >= _SHARE_RETYPED:
            return family
        if family not in self._retyped:
            listed = {other.dtypes for other in families}
            cases = list(retyped(family.definition, family.origin, family.call))
            self._retyped[family] = [f for f in self._families(cases) if f.dtypes not in listed]
        return self._random.choice(self._retyped[family] or [family])

    @cached_property
    def _takes_empty_tensors(self) -> bool:
        """Most operators leave those to their aclnn entry, so that their kernel never sees one."""
        layout = self._operator.layout
        texts = (layout.project.host_code[path] for path in layout.tiling_sources())
        return any(map(_MENTIONS_EMPTY_TENSORS.search, texts))

    def _novelty(self, plan: Plan) -> int:
        call, tiling = plan.call, plan.result.tiling
        if call is None or tiling is None or tiling.key not in self._launcher.launches_by_key:
            return 3  # the host code crashed, or the key is new
        if self._operator.variant(call, tiling) not in self._launcher.kernels:
            return 2
        return int(_situation(plan) not in self._situations)

    def _plan(self, draft: _Draft, name: str) -> Plan | None:
        """None if it is no valid call, or too large."""
        case = draft.family.case(name, draft.sizes, draft.platforms)
        try:
            outputs = self._outputs(draft, case)
        except RefusalError as refusal:
            self._last_refusal = str(refusal)
            return None
        if outputs is None:
            self._last_refusal = "the shapes of its outputs cannot be inferred"
            return None
        plan = self._runner.planner.plan(draft.family.with_outputs(case, outputs))
        has_crashed = [problem.cause for problem in plan.result.problems] == [TILING_ERROR]
        if plan.call and not plan.call.has_work:
            self._last_refusal = "its outputs are empty"
            return None
        if plan.call or has_crashed:
            return plan
        self._last_refusal = plan.result.details[-1]
        return None

    def _outputs(self, draft: _Draft, case: Case) -> Sequence[Operand] | None:
        given = draft.family.call.outputs
        if self._can_infer:
            try:
                call = case.call(self._operator.definition)
                inferred = self._runner.planner.with_inferred_outputs(case, call, io.StringIO())
                pairs = zip(given, inferred.outputs, strict=False)
                if all(len(old) in (0, len(new)) for old, new in pairs):
                    return inferred.outputs
            except TilingError as error:
                raise RefusalError(str(error)) from None
            except (ValueError, TypeError, OverflowError):
                self._can_infer = False
        return draft.family.outputs_by_analogy(draft.sizes)

    def _shrunk(self, draft: _Draft, result: Result) -> Result:
        name, signature = result.case.name, result.problems[0].signature
        firsts = [self._first_failures.setdefault(p.signature, name) for p in result.problems]
        # One fault often has findings at several lines, and which comes first varies.
        if earlier := next((first for first in firsts if first != name), None):
            kept = result.details if name in firsts else []
            result.details = [*kept, f"it fails as {earlier} does, so it is not shrunk"]
            return result
        best, bytes_left = result, _SHRINKING_BYTES

        def still_fails(trial: _Draft) -> bool:
            nonlocal best, bytes_left
            plan = self._plan(trial, name) if bytes_left > 0 else None
            # Another key would need another build, and would seldom have the same fault.
            if plan is None or _key(plan.result) != _key(result):
                return False
            bytes_left -= plan.call.nbytes if plan.call else 0
            outcome = self._runner.finish(plan)
            is_same = _is_valid(outcome) and signature in (p.signature for p in outcome.problems)
            best = outcome if is_same else best
            return is_same

        fewer = (replace(draft, platforms=p) for p in ((), *zip(draft.platforms, strict=True)))
        draft = next(filter(still_fails, fewer), draft)
        shrink(draft.sizes, lambda sizes: still_fails(replace(draft, sizes=sizes)))
        return best


def _skipped(reason: str) -> Result:
    return Result(Case(EXPLORING, "", {}), Verdict.SKIP, [reason])


def _key(result: Result) -> int | None:
    return result.tiling.key if result.tiling else None


def _is_valid(result: Result) -> bool:
    return result.verdict is not Verdict.SKIP and all(
        problem.cause not in _INVALID for problem in result.problems
    )


def _situation(plan: Plan) -> object:
    """Cases that agree in this are likely to take the same branches."""
    call, tiling = plan.call, plan.result.tiling
    if call is None or tiling is None:
        return None
    rows = [tensor.dtype.nbytes(tensor.shape[-1:]) for tensor in call.tensors()]
    tails = tuple((size % 32 == 0, size % 256 == 0) for size in rows)
    return tiling.key, tiling.blocks.bit_length(), call.nbytes.bit_length() // 2, tails
