"""What `asctwin compare` says of each pair of tensors, and of a whole file."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from asctwin.accuracy import MEASURES, Accuracy, table
from asctwin.comparison import Comparison, Tolerance, compare, describe, measure
from asctwin.files.tensor import ForeignLayout, TensorFile


@dataclass
class Verdict:
    name: str
    matches: bool
    text: str
    comparison: Comparison | None = None  # None if the values cannot be compared.
    measure: Callable[[], Accuracy] = Accuracy  # It reads both tensors again, so only on demand.

    @cached_property
    def accuracy(self) -> Accuracy:
        return self.measure()

    @property
    def has_error(self) -> bool:
        if self.comparison is None or self.comparison.has_same_bits:
            return False
        return self.accuracy.error_squares > 0


def judge(
    got: TensorFile, want: TensorFile, names: tuple[str, str], tolerance: Tolerance, worst: int
) -> Verdict:
    name, want_name = names
    if name not in got.tensors or want_name not in want.tensors:
        return Verdict(
            name, False, f"missing from {want.path if name in got.tensors else got.path}"
        )
    a, b = got.tensors[name], want.tensors[want_name]
    ours, theirs = a.layout, b.layout
    if ours.shape != theirs.shape:
        return Verdict(name, False, f"the shapes differ: got {ours.shape}, want {theirs.shape}")
    if isinstance(ours, ForeignLayout) or isinstance(theirs, ForeignLayout):
        same = ours == theirs and a.load().tobytes() == b.load().tobytes()
        return Verdict(name, same, "the bytes match" if same else "the dtypes or bytes differ")
    result = compare(a.load(), ours, b.load(), theirs, tolerance, worst)
    return Verdict(
        name,
        result.count == 0,
        describe(result, tolerance),
        result,
        lambda: measure(a.load(), ours, b.load(), theirs),
    )


def error_table(verdicts: Sequence[Verdict]) -> str:
    rows, elements, differing = [], 0, 0
    for verdict in verdicts:
        if (result := verdict.comparison) is None:
            rows.append([verdict.name, verdict.text])
            continue
        count = math.prod(result.shape)
        rows.append([verdict.name, str(count), str(result.count), *verdict.accuracy.cells()])
        elements, differing = elements + count, differing + result.count
    if len(verdicts) > 1:
        total = sum((verdict.accuracy for verdict in verdicts), Accuracy())
        rows.append(["all", str(elements), str(differing), *total.cells()])
    return table(["tensor", "elements", "differ", *MEASURES], rows)
