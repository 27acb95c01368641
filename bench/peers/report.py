"""The results as Markdown tables and a chart."""

import statistics
from pathlib import Path
from typing import NamedTuple

from contenders import COPY, OURS

_LETTERS = {"torch.compile": "C", "PyTorch": "P", "ONNX Runtime": "O", "NumPy": "N"}


class Row(NamedTuple):
    operator: str
    shape: str
    threads: int
    seconds: dict[str, float]

    @property
    def best_peer(self) -> str:
        return min(self.seconds.keys() - {OURS, COPY}, key=self.seconds.__getitem__)

    def speedup(self, over: str | None = None) -> float:
        return self.seconds[over or self.best_peer] / self.seconds[OURS]


def _duration(seconds: float) -> str:
    return f"{seconds * 1e3:.1f} ms" if seconds >= 1e-3 else f"{seconds * 1e6:.1f} us"


def describe_row(row: Row) -> str:
    times = ", ".join(f"{name} {_duration(seconds)}" for name, seconds in row.seconds.items())
    return f"{row.operator} {row.shape} on {row.threads}: {row.speedup():.2f}x ({times})"


def _table(header: list[str], lines: list[list[str]]) -> str:
    return "\n".join(
        f"| {' | '.join(cells)} |" for cells in [header, ["---"] * len(header), *lines]
    )


def _in_detail(rows: list[Row]) -> str:
    """The first shape on the first thread count, with every contender's time."""
    chosen = [row for row in rows if row[1:3] == rows[0][1:3]]
    most = {row.operator: row for row in rows if row.shape == rows[0].shape}
    lines = [
        [
            row.operator,
            _duration(row.seconds[OURS]),
            *(
                f"{row.speedup(peer):.1f}" if peer in row.seconds else ""
                for peer in [*_LETTERS, COPY]
            ),
            f"{row.seconds[OURS] / most[row.operator].seconds[OURS]:.2f}",
        ]
        for row in chosen
    ]
    title = f"{rows[0].shape}, threads: {rows[0].threads}"
    return _table([title, OURS, *_LETTERS, COPY, f"gain on {rows[-1].threads} threads"], lines)


def _over_best_peer(rows: list[Row]) -> str:
    cells: dict[str, dict[str, list[str]]] = {}
    for row in rows:
        cell = cells.setdefault(row.operator, {}).setdefault(row.shape, [])
        cell.append(f"{row.speedup():.2f} {_LETTERS[row.best_peer]}")
    threads = " / ".join(map(str, dict.fromkeys(row.threads for row in rows)))
    lines = [[name, *map(" / ".join, by_shape.values())] for name, by_shape in cells.items()]
    return _table([f"threads: {threads}", *dict.fromkeys(row.shape for row in rows)], lines)


def _by_shape(rows: list[Row]) -> str:
    """Rows with only NumPy as a peer would flatter the mean."""
    lines = []
    for shape in dict.fromkeys(row.shape for row in rows):
        chosen = [row for row in rows if row.shape == shape and "PyTorch" in row.seconds]
        if chosen:
            mean = statistics.geometric_mean(row.speedup() for row in chosen)
            worst = min(chosen, key=Row.speedup)
            lines.append([shape, f"{mean:.2f}", f"{worst.speedup():.2f}, {worst.operator}"])
    return _table(["Shape", "Geometric mean", "Lowest"], lines)


def tables(rows: list[Row]) -> str:
    contested = [row.speedup() for row in rows if "PyTorch" in row.seconds]
    losing = [describe_row(row) for row in rows if row.speedup() < 0.95]
    summary = [f"Rows below 0.95 of their fastest peer: {len(losing)} of {len(rows)}.", *losing]
    if contested:
        mean = statistics.geometric_mean(contested)
        summary.append(f"Geometric mean over the {len(contested)} rows with PyTorch: {mean:.2f}x.")
    return "\n\n".join([_in_detail(rows), _over_best_peer(rows), _by_shape(rows), *summary])


def draw_chart(rows: list[Row], path: Path) -> None:
    import matplotlib.pyplot as plt

    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "asctwin"}
    figure, axes = plt.subplots(figsize=(8, 6.5), layout="constrained")
    for shape, marker in zip(dict.fromkeys(row.shape for row in rows), "os^Dv", strict=False):
        chosen = [row for row in rows if (row.shape, row.threads) == (shape, rows[0].threads)]
        speedups = [row.speedup() for row in chosen]
        axes.scatter(speedups, [row.operator for row in chosen], label=shape, marker=marker)
    axes.axvline(1, color="black", linewidth=1)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel(f"speed over the fastest peer (threads: {rows[0].threads})")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    axes.legend(title="shape")
    figure.savefig(path, metadata={"Date": None, "Creator": None})
