"""A prediction's part of the HTML report: its timeline, and the source with its costs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from pathlib import Path

from asctwin.report.page import plural, shown_path, source_lines
from asctwin.report.profile.prediction import PIPES, LineCost, Profile, profile_of, profiled
from asctwin.report.profile.text import facts, gain_text, headline, microseconds, place_text
from asctwin.report.records import Record

_MOST_LAUNCHES = 12
_DETAILED_CORES = 3
_CONTEXT_LINES = 2
_WIDTH = 10_000  # of a lane, in the drawing's own units
_HEIGHT = 10


def profile_sections(launches: Iterable[Record]) -> Iterator[str]:
    """For the first launch of each kernel with each block count and each time."""
    shown: set[tuple[str, int, float]] = set()
    left_out = 0
    for launch in profiled(launches):
        key = (launch["kernel"], launch["blocks"], launch["profile"]["duration_us"])
        if key in shown or len(shown) == _MOST_LAUNCHES:
            left_out += 1
            continue
        shown.add(key)
        yield _section(profile_of(launch), launch["profile"]["timeline"])
    if left_out:
        more = plural(left_out, "more launch")
        yield f'<p class="minor">The JSON report has the predicted times of {more}.</p>'


def _section(profile: Profile, lanes: Sequence[Record]) -> str:
    rows = "".join(f"<tr><th>{label}<td>{escape(value)}" for label, value in facts(profile))
    parts = [
        f"<h2><code>{escape(profile.kernel)}</code> {escape(headline(profile))}</h2>",
        f'<div class="scroll"><table class="facts">{rows}</table></div>',
    ]
    for advice in profile.advice:
        places = ", ".join(map(place_text, (advice.place, *advice.other_places)))
        parts.append(
            f'<p class="advice"><b>{advice.kind}</b> <code>{escape(places)}</code> '
            f"{escape(advice.message)}; <b>{gain_text(advice, profile)}</b></p>"
        )
    return "\n".join(
        ['<section class="profile">', *parts, _timeline(profile, lanes), *_sources(profile)]
    ) + ("</section>")


def _timeline(profile: Profile, lanes: Sequence[Record]) -> str:
    if not lanes:
        return ""
    cores = [
        (f"{kind} {number}", sorted(own, key=lambda lane: PIPES.index(lane["pipe"])))
        for (kind, number), own in groupby(lanes, lambda lane: (lane["core_kind"], lane["core"]))
    ]
    ticks = "".join(
        f"<span>{microseconds(profile.duration_us * step / 4)}</span>" for step in range(5)
    )
    detailed = "\n".join(
        _row(f"{name} {lane['pipe']}", _lane_with_titles(profile, lane))
        for name, own in cores[:_DETAILED_CORES]
        for lane in own
    )
    overview = "\n".join(
        _row(name, f"<div>{''.join(_lane(profile, lane) for lane in own)}</div>")
        for name, own in cores
    )
    return (
        '<h3>Predicted timeline</h3><p class="minor">Point at a bar for its line. A lower bar '
        "joins several instructions, and its height is the share of time that they fill.</p>"
        f'<div class="lanes">{_row("", f"<div class=ticks>{ticks}</div>")}\n{detailed}</div>'
    ) + (
        f'<details><summary>All {len(cores)} cores</summary><div class="lanes thin">{overview}'
        "</div></details>"
    ) * (len(cores) > _DETAILED_CORES)


def _row(label: str, content: str) -> str:
    return f'<span class="minor">{label}</span>{content}'


def _outline(profile: Profile, span: Sequence[float]) -> str:
    begin, end, busy = (time * _WIDTH / profile.duration_us for time in span[:3])
    height = _HEIGHT * min(busy / (end - begin), 1) if end > begin else _HEIGHT
    return f"M{begin:.0f} {_HEIGHT}v-{height:.1f}h{max(end - begin, 1):.0f}V{_HEIGHT}"


def _drawing(lane: Record, shapes: str) -> str:
    box = f'viewBox="0 0 {_WIDTH} {_HEIGHT}" preserveAspectRatio="none"'
    return f'<svg class="{lane["pipe"]}" {box}>{shapes}</svg>'


def _lane(profile: Profile, lane: Record) -> str:
    outlines = "".join(_outline(profile, span) for span in lane["spans"])
    return _drawing(lane, f'<path d="{outlines}"/>')


def _lane_with_titles(profile: Profile, lane: Record) -> str:
    def shape(span: Sequence[float]) -> str:
        line, others = profile.lines[int(span[3])], int(span[4]) - 1
        what = f"{line.call}, {place_text(line.place)}" + f", and {others:,} more" * (others > 0)
        title = f"{what}: {microseconds(span[2])} from {microseconds(span[0])}"
        return f'<path d="{_outline(profile, span)}"><title>{escape(title)}</title></path>'

    return _drawing(lane, "".join(map(shape, lane["spans"])))


def _sources(profile: Profile) -> Iterator[str]:
    files: dict[str, dict[int, list[LineCost]]] = defaultdict(lambda: defaultdict(list))
    for line in profile.lines:
        if line.place and line.busy_us + line.wait_us > 0:
            files[line.place.file][line.place.line].append(line)
    for file, costs in files.items():
        rows, last = [], 0
        for number, text in enumerate(source_lines(file), 1):
            near = range(number - _CONTEXT_LINES, number + _CONTEXT_LINES + 1)
            if costs.keys().isdisjoint(near):
                continue
            gap = ' class="gap"' * (0 < last < number - 1)
            cells = _cost_cells(profile, costs.get(number, []))
            rows.append(
                f'<tr{gap}>{cells}<td class="n minor">{number}<td><code>{escape(text)}</code>'
            )
            last = number
        yield (
            f"<h3>Predicted time by line: <code>{escape(str(shown_path(Path(file))))}</code></h3>"
            '<div class="scroll"><table class="source"><tr><th>Pipe<th class=n>Busy'
            f"<th class=n>Waiting<th><th>{''.join(rows)}</table></div>"
        )


def _cost_cells(profile: Profile, costs: Sequence[LineCost]) -> str:
    def cell(time: float) -> str:
        share = min(time / profile.duration_us, 1)
        bar = f'<td class="n bar" style="--share:{share:.1%}">{microseconds(time)}'
        return bar if time else "<td>"

    pipes = " ".join(pipe for pipe in PIPES if any(cost.pipe == pipe for cost in costs))
    busy, waiting = sum(cost.busy_us for cost in costs), sum(cost.wait_us for cost in costs)
    return f'<td class="minor">{pipes}{cell(busy)}{cell(waiting)}'
