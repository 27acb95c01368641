"""Builds the kernels that cases need, several at a time, and launches them."""

import os
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from multiprocessing.pool import AsyncResult, ThreadPool

from asctwin.driver.errors import CompilerError
from asctwin.kernel import Kernel, KernelError
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.definition import Call, Operand
from asctwin.operator_testing.host.replies import Tiling
from asctwin.operator_testing.kernel.builder import Variant
from asctwin.operator_testing.operator import Operator
from asctwin.operator_testing.planning import Plan
from asctwin.operator_testing.results.result import Result
from asctwin.operator_testing.settings import Extras, Settings


class Launcher:
    def __init__(self, operator: Operator, settings: Settings, extras: Extras) -> None:
        self._operator = operator
        self._settings = settings
        self._looks_past_findings = extras.looks_past_findings
        # Unlike concurrent.futures, it does not wait for its threads after Ctrl-C.
        self._pool = ThreadPool(extras.build_jobs or len(os.sched_getaffinity(0)))
        self._builds: dict[Variant, AsyncResult[Kernel]] = {}
        self._broken_builds: dict[Variant, str] = {}  # and the case that showed each one's errors
        self.kernels: dict[Variant, Kernel] = {}  # that have been launched
        self.known_keys: dict[int, str] = {}  # of the dtypes that ran, with their arguments
        self.launches_by_key = Counter[int]()

    def close(self) -> None:
        self._pool.terminate()

    def start_build(self, call: Call, tiling: Tiling) -> "AsyncResult[Kernel]":
        variant = self._operator.variant(call, tiling)
        if variant not in self._builds:
            self._builds[variant] = self._pool.apply_async(self._operator.kernel, [variant])
        return self._builds[variant]

    def is_building(self, plan: Plan) -> bool:
        call, tiling = plan.call, plan.result.tiling
        return bool(call and tiling and not self.start_build(call, tiling).ready())

    def wait_for_build(self, call: Call, tiling: Tiling, case: Case) -> None:
        variant = self._operator.variant(call, tiling)
        if variant in self._broken_builds:
            raise CompilerError(f"the kernel does not build; see {self._broken_builds[variant]}")
        self.launches_by_key[tiling.key] += 1
        try:
            self.kernels[variant] = self.start_build(call, tiling).get()
        except CompilerError:
            self._broken_builds[variant] = case.name
            raise
        self.known_keys |= self._operator.keys(call)

    def launch(self, call: Call, tiling: Tiling, fill: int, result: Result) -> list[Operand]:
        rules = self._settings.checker_rules()
        while True:
            try:
                return self._launch(call, tiling, fill, rules, result)
            except KernelError as error:
                places = (finding.place for finding in error.findings if finding.place)
                # A comma would end the rule, and the end of a path is enough.
                lines = [f"{place.file.rpartition('/')[2]}:{place.line}" for place in places]
                if not self._looks_past_findings or set(rules).issuperset(lines):
                    raise
                result.fail_by_findings(error)
            rules = [*(rules or filter(None, [os.environ.get("ASCTWIN_DISABLE")])), *lines]

    def _launch(
        self, call: Call, tiling: Tiling, fill: int, rules: Sequence[str], result: Result
    ) -> list[Operand]:
        with (
            _variable("ASCTWIN_DISABLE", ",".join(rules)),
            _variable("ASCTWIN_CHECK_FINITE", "1" * self._settings.check_finite),
            warnings.catch_warnings(record=True, action="always") as caught,
        ):
            outputs = self._operator.launch(call, tiling, fill)
        for warning in caught:
            result.note(str(warning.message).rstrip())
            result.warnings += getattr(warning.message, "findings", ())
        return outputs


@contextmanager
def _variable(name: str, value: str) -> Iterator[None]:
    """For the library alone, since the builds' threads read os.environ. "" changes nothing."""
    if value:
        os.putenv(name, value)
    try:
        yield
    finally:
        if value:
            os.putenv(name, os.environ[name]) if name in os.environ else os.unsetenv(name)
