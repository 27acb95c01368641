"""What came of one case."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum

from asctwin.driver.errors import CompilerError, SourceError
from asctwin.kernel import KernelError
from asctwin.operator_testing.cases.case import Case
from asctwin.operator_testing.golden.script import GoldenError, MissingModuleError
from asctwin.operator_testing.host.code import RefusalError, TilingError
from asctwin.operator_testing.host.replies import Tiling
from asctwin.report.findings import Finding

# The causes that other modules tell apart.
BAD_INPUT, BUILD_ERROR, OUT_OF_MEMORY = "bad-input", "build-error", "out-of-memory"
GOLDEN_ERROR, MISSING_MODULE = "golden-error", "missing-module"
TILING_REFUSAL, TILING_ERROR = "tiling-refusal", "tiling-error"


class Verdict(Enum):
    PASS = "passed"
    FAIL = "failed"  # the operator's fault: a refusal, a finding or a mismatch
    ERROR = "could not run"  # a malformed row, a failing golden or a kernel that does not build
    KNOWN = "known"  # it would be one of those two, but the baseline has all of its problems
    SKIP = "skipped"


@dataclass
class Problem:
    cause: str  # a finding's kind, or a word such as "mismatch"
    message: str
    finding: Finding | None = None
    is_known: bool = False

    @property
    def signature(self) -> object:
        """Equal for the same problem in two cases."""
        place = self.finding.place if self.finding else None
        return self.cause, place and (place.file, place.line)


@dataclass
class Result:
    case: Case
    verdict: Verdict = Verdict.PASS
    details: list[str] = field(default_factory=list)
    tiling: Tiling | None = None
    seconds: float = 0.0
    problems: list[Problem] = field(default_factory=list)  # why it failed, or could not run
    warnings: list[Finding] = field(default_factory=list)
    has_golden: bool = True
    was_compared: bool = False  # with the golden, which a finding can prevent

    @property
    def went_wrong(self) -> bool:
        return self.verdict in (Verdict.FAIL, Verdict.ERROR)

    def note(self, text: str) -> None:
        if text and text not in self.details:
            self.details.append(text)

    def skip(self, reason: str) -> None:
        self.verdict = Verdict.SKIP
        self.problems.clear()
        self.note(reason)

    def fail(self, cause: str, text: str, verdict: Verdict = Verdict.FAIL) -> None:
        self.verdict = Verdict.FAIL if self.verdict is Verdict.FAIL else verdict
        self.problems.append(Problem(cause, text))
        self.note(text)

    def fail_by_findings(self, error: KernelError) -> None:
        errors = [finding for finding in error.findings if finding.severity == "error"]
        seen = [problem.signature for problem in self.problems]
        found = [Problem(f.kind, f.message, f) for f in errors] or [Problem("crash", str(error))]
        self.verdict = Verdict.FAIL
        self.warnings += [finding for finding in error.findings if finding not in errors]
        if new := [problem for problem in found if problem.signature not in seen]:
            self.problems += new
            self.note(str(error).rstrip())


def cause_of(error: Exception) -> str:
    """For an error that keeps a case from running."""
    if isinstance(error, CompilerError | SourceError):
        return BUILD_ERROR
    if isinstance(error, MissingModuleError):
        return MISSING_MODULE
    return GOLDEN_ERROR if isinstance(error, GoldenError) else BAD_INPUT


@contextmanager
def judging_errors(result: Result) -> Iterator[None]:
    """What the block raises becomes the verdict."""
    place = result.case.place or "the command line"
    try:
        yield
    except KernelError as error:
        result.fail_by_findings(error)
    except TilingError as error:
        cause = TILING_REFUSAL if isinstance(error, RefusalError) else TILING_ERROR
        result.fail(cause, str(error).rstrip())
    except MemoryError:
        advice = "a lower --max-memory skips such a case"
        result.fail(OUT_OF_MEMORY, f"{place}: out of memory; {advice}", Verdict.ERROR)
    except (ValueError, TypeError, OverflowError) as error:
        result.fail(cause_of(error), f"{place}: {error}".rstrip(), Verdict.ERROR)
