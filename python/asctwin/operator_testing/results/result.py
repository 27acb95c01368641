"""What came of one case."""

from dataclasses import dataclass, field
from enum import Enum

from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.host.replies import Tiling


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
