"""How far a result is from what was wanted, as a whole: RMS error, SQNR and cosine."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from asctwin._arrays import Array

MEASURES = ("RMS error", "of WANT's", "SQNR", "cosine")


@dataclass(frozen=True)
class Accuracy:
    """Sums over elements, so that the parts of a tensor or of a file add up."""

    count: int = 0
    error_squares: float = 0
    got_squares: float = 0
    want_squares: float = 0

    @classmethod
    def of(cls, got: Array, want: Array) -> "Accuracy":
        """Leaves out a NaN or an infinity that both have. Any other makes the error infinite."""
        got, want = (side.astype(np.float64, copy=False).reshape(-1) for side in (got, want))
        with np.errstate(invalid="ignore", over="ignore"):
            # Not np.dot, which would start the BLAS's threads.
            sums = [float(np.einsum("i,i", side, side)) for side in (got - want, got, want)]
        if math.isfinite(sums[0]):
            return cls(len(got), *sums)
        shared = np.isnan(got) & np.isnan(want) | np.isinf(got) & (got == want)
        return cls.of(got[~shared], want[~shared]) if shared.any() else cls(len(got), math.inf)

    def __add__(self, other: "Accuracy") -> "Accuracy":
        return Accuracy(**{name: own + vars(other)[name] for name, own in vars(self).items()})

    @property
    def rms_error(self) -> float:
        return math.sqrt(self.error_squares / max(self.count, 1))

    @property
    def relative_error(self) -> float:
        """The RMS error as a share of the RMS of what was wanted."""
        if self.want_squares == 0:
            return math.inf if self.error_squares else 0
        return math.sqrt(self.error_squares / self.want_squares)

    @property
    def sqnr_decibels(self) -> float:
        return -20 * math.log10(self.relative_error) if self.relative_error else math.inf

    @property
    def cosine(self) -> float:
        if self.error_squares == 0:
            return 1
        lengths = math.sqrt(self.got_squares) * math.sqrt(self.want_squares)
        if lengths == 0 or math.isinf(self.error_squares):
            return math.nan
        return (self.got_squares + self.want_squares - self.error_squares) / (2 * lengths)

    def cells(self) -> list[str]:
        """In the order of MEASURES."""
        return [
            f"{self.rms_error:.4g}",
            f"{100 * self.relative_error:.3g}%",
            f"{self.sqnr_decibels:.2f} dB",
            f"{self.cosine:.6f}",
        ]

    def __str__(self) -> str:
        return "RMS error {} ({} of WANT's), SQNR {}, cosine {}".format(*self.cells())


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Names to the left and figures to the right. A shorter row ends in a remark of any width."""
    lines = [header, *rows]
    whole = [line for line in lines if len(line) == len(header)]
    widths = [max(map(len, column)) for column in zip(*whole, strict=True)]
    widths[0] = max(len(line[0]) for line in lines)

    def aligned(line: Sequence[str]) -> str:
        figures = map(str.rjust, line[1:], widths[1:]) if len(line) == len(header) else line[1:]
        return "  ".join([line[0].ljust(widths[0]), *figures])

    return "\n".join(map(aligned, lines))
