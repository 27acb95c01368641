"""One self-contained HTML page, with no script. All text from the run is escaped."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path

from asctwin.report.records import LaunchGroup, Record, Summary

_CONTEXT_LINES = 1
_MOST_TABLE_ROWS = 256
_TRAFFIC_COLUMNS = {"gm_bytes_read": "Bytes from GM", "gm_bytes_written": "Bytes to GM"}
# In the order in which data flows. Any other pipe that a core has comes after them.
_PIPE_ORDER = ("MTE2", "MTE1", "M", "FIX", "V", "MTE3", "S")


def render_page(title: str, run: Summary, exit_code: int, sections: Iterable[str] = ()) -> str:
    """`sections` come between the findings and the counts."""
    causes = run.causes()
    errors = sum(cause[0]["severity"] == "error" for cause in causes)
    counts = [(errors, "error"), (len(causes) - errors, "warning"), (run.launches, "launch")]
    summary = ", ".join(plural(count, noun) for count, noun in counts)
    left_out = run.launches - sum(group.launches for group in run.groups.values())
    more = f'<p class="minor">The JSON report has the counts of {left_out:,} more launches.</p>'
    return "\n".join(
        [
            *page_start(title, summary, exit_code),
            *(finding_section(*cause) for cause in causes),
            *sections,
            *map(_launch_group, run.groups.values()),
            more if left_out else "",
            "<footer>Made by asctwin. Any time here is predicted.</footer>\n</html>\n",
        ]
    )


def page_start(title: str, summary: str, exit_code: int) -> list[str]:
    return [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>asctwin: {escape(title)}</title>",
        f"<style>\n{Path(__file__).with_name('page.css').read_text()}</style>",
        f"<h1>{escape(title)}</h1>",
        f'<p class="verdict {"error" if exit_code else "passed"}">',
        f"{escape(summary)}. Exit code {exit_code}.</p>",
    ]


def shown_path(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"


def finding_section(finding: Record, *related: Record) -> str:
    parts = [
        f'<section class="finding {escape(finding["severity"])}">',
        f"<h2><b>{escape(finding['kind'])}</b> {_place(finding['place'])}</h2>",
        f"<p>{escape(finding['message'])}</p>",
        _excerpt(finding["place"]),
        *(f'<p class="minor">called from {_place(caller)}</p>' for caller in finding["callers"]),
    ]
    for note in finding["notes"]:
        parts += [f"<p>{_place(note['place'])} {escape(note['message'])}</p>"]
        parts += [_excerpt(note["place"])]
    for other in related:
        label = f"related <b>{escape(other['kind'])}</b> {_place(other['place'])}"
        parts += [f'<p class="minor">{label} {escape(other["message"])}</p>']
    seen = f"{plural(finding['count'], 'time')} on {plural(finding['cores'], 'core')}"
    return "\n".join(
        [*parts, f'<p class="minor">{seen} in {escape(finding["kernel"])}</p></section>']
    )


def _place(place: Record | None) -> str:
    if not place:
        return ""
    shown = shown_path(Path(place["file"]))
    return f"<code>{escape(str(shown))}:{place['line']:d}</code>"


@cache
def source_lines(file: str) -> list[str]:
    try:
        lines = Path(file).read_bytes().splitlines()
    except OSError:
        return []  # the program may have been built elsewhere
    try:
        return [line.decode("utf-8-sig") for line in lines]
    except UnicodeDecodeError:
        return [line.decode("gb18030", "replace") for line in lines]


def source_line(place: Record | None) -> str:
    lines = source_lines(place["file"])[place["line"] - 1 :] if place else []
    return lines[0].strip() if lines else ""


def _excerpt(place: Record | None) -> str:
    if not place:
        return ""
    rows = [
        f"<span{' class=here' * (number == place['line'])}><i>{number}</i>{escape(text)}</span>"
        for number, text in enumerate(source_lines(place["file"]), 1)
        if abs(number - place["line"]) <= _CONTEXT_LINES
    ]
    return f"<pre>{''.join(rows)}</pre>" if rows else ""


def _launch_group(group: LaunchGroup) -> str:
    size = f"{plural(group.launches, 'launch')} of {plural(group.blocks, 'block')}"
    heading = f'<h2><code>{escape(group.kernel)}</code> <span class="minor">{size}</span></h2>'
    if not group.checked:
        return (
            f"<section>{heading}<p>Built with --fast: nothing was checked or counted.</p></section>"
        )
    memories = [
        (memory["name"], memory["bytes"], memory["buffers"]) for memory in group.cube_memories
    ]
    if not group.cores or len(group.cube_cores) < len(group.cores):
        memories.append(("UB", group.ub_bytes, group.buffers))
    maps = "\n".join(_memory_map(*memory) for memory in memories)
    return f"<section>{heading}\n{maps}\n{_core_table(group)}</section>"


def _memory_map(name: str, total: int, buffers: Sequence[Record]) -> str:
    used = end = 0
    for buffer in buffers:  # buffers may share bytes
        start, end = max(end, buffer["offset"]), max(end, buffer["offset"] + buffer["bytes"])
        used += end - start
    segments = "".join(
        f'<span class="{escape(buffer["kind"])}" title="{buffer["bytes"]:,} bytes" style="'
        f"left:{buffer['offset'] / total:.3%};width:{buffer['bytes'] / total:.3%}"
        '"></span>'
        for buffer in buffers
    )
    rows = [
        f'<td><span class="key {escape(kind)}"></span>{escape(kind)}'
        f"<td class=n>{same[0]['offset']:,}"
        f"<td class=n>{f'{len(same)} &times; ' * (len(same) > 1)}{size:,}<td>{_place(place)}"
        f"<td><code class=minor>{escape(source_line(place))}</code>"
        for (kind, size, place), run in groupby(
            buffers, lambda buffer: (buffer["kind"], buffer["bytes"], buffer["place"])
        )
        if (same := list(run))
    ]
    return (
        f"<h3>{escape(name)}: {used:,} of {total:,} bytes ({used / total:.0%})</h3>"
        f'<div class="ub">{segments}</div>'
        + _table("<th>Buffer<th class=n>Offset<th class=n>Bytes<th colspan=2>Made at", rows)
    )


def _core_table(group: LaunchGroup) -> str:
    if not group.cores:
        return ""
    names = {name for core in group.cores.values() for name in core if name.isupper()}
    pipes = [*(pipe for pipe in _PIPE_ORDER if pipe in names), *sorted(names - {*_PIPE_ORDER})]
    columns = _TRAFFIC_COLUMNS | {pipe: pipe for pipe in pipes}
    most = {name: max(core.get(name, 0) for core in group.cores.values()) for name in columns}
    rows = [
        f"<td>{label}"
        + "".join(_share_of(core.get(name), most[name]) for name in most)
        + _lane_use(core)
        for label, core in _runs_of_equal_cores(group)
    ]
    header = "".join(f"<th class=n>{title}" for title in columns.values())
    return "<h3>Traffic, and instructions by pipe, per core</h3>" + _table(
        f"<th>Cores{header}<th class=n>Lanes active", rows
    )


def _runs_of_equal_cores(group: LaunchGroup) -> Iterator[tuple[str, dict[str, int]]]:
    kinds = {"cube ": sorted(group.cube_cores)} if group.cube_cores else {}
    kinds["vector " if kinds else ""] = sorted(group.cores.keys() - group.cube_cores)
    for kind, numbers in kinds.items():
        labels = {number: index if kind else number for index, number in enumerate(numbers)}
        for counts, run in groupby(numbers, group.cores.__getitem__):
            first, *others = (labels[number] for number in run)
            yield f"{kind}{first}&ndash;{others[-1]}" if others else f"{kind}{first}", counts


def _lane_use(core: dict[str, int]) -> str:
    if not core["total_lane_bytes"]:
        return "<td class=n>&ndash;"
    share = core["active_lane_bytes"] / core["total_lane_bytes"]
    return _bar(f"{share:.0%}", share)


def _share_of(count: int | None, most: int) -> str:
    """None is a pipe that this kind of core lacks."""
    return "<td class=n>&ndash;" if count is None else _bar(f"{count:,}", count / (most or 1))


def _bar(text: str, share: float) -> str:
    return f'<td class="n bar" style="--share:{share:.1%}">{text}'


def _table(header: str, rows: Sequence[str]) -> str:
    if not rows:
        return ""
    shown = "\n".join(f"<tr>{row}" for row in rows[:_MOST_TABLE_ROWS])
    hidden = len(rows) - _MOST_TABLE_ROWS
    note = f'<p class="minor">The JSON report has {hidden:,} more rows.</p>' if hidden > 0 else ""
    return f'<div class="scroll"><table><tr>{header}\n{shown}</table></div>{note}'
