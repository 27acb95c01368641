"""A prediction in words, for the terminal and the page."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from asctwin.report.findings import Place
from asctwin.report.page import plural, shown_path, source_line
from asctwin.report.profile.prediction import PIPES, Advice, CoreKindTime, LineCost, Profile

_MOST_LINES = 5
_LEAST_LINE_SHARE = 0.01
_MOST_SOURCE_COLUMNS = 70


def microseconds(time: float) -> str:
    return f"{time:,.{0 if time >= 1000 else 1 if time >= 10 else 2}f} us"


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def place_text(place: Place | None) -> str:
    return f"{shown_path(Path(place.file))}:{place.line}" if place else "(no line)"


def headline(profile: Profile) -> str:
    cores = " and ".join(
        f"{kind.used} of {kind.available} {kind.core_kind} cores" for kind in profile.core_kinds
    )
    return (
        f"predicted {microseconds(profile.duration_us)} on the {profile.chip}, "
        f"for {plural(profile.blocks, 'block')} on {cores}"
    )


def facts(profile: Profile) -> Iterator[tuple[str, str]]:
    """Labels and their values."""
    is_mixed = len(profile.core_kinds) > 1
    owner = f" of the {profile.bound_core_kind} cores" * is_mixed
    yield "bound", f"{profile.bound}{owner}; {microseconds(profile.launch_us)} go to the launch"
    for kind in profile.core_kinds:
        yield kind.core_kind if is_mixed else "pipes", _pipe_shares(kind, profile.duration_us)
    traffic = f"{profile.main_memory_bytes / 2**20:,.1f} MiB to or from main memory"
    yield "memory", f"{_distance(profile.memory_limit_us, profile)}, with {traffic}"
    yield "compute", _distance(profile.compute_limit_us, profile)


def gain_text(advice: Advice, profile: Profile) -> str:
    share = advice.gain_us / profile.duration_us
    return f"predicted gain {microseconds(advice.gain_us)} ({share:.0%})"


def profile_text(profile: Profile, repeats: int = 1) -> str:
    times = f" (each of {repeats:,} launches)" * (repeats > 1)
    rows = [f"{profile.kernel}: {headline(profile)}{times}"]
    rows += [f"  {label:8} {value}" for label, value in facts(profile)]
    costliest = sorted(profile.lines, key=lambda line: -line.busy_us)[:_MOST_LINES]
    least = _LEAST_LINE_SHARE * profile.duration_us
    for index, line in enumerate(line for line in costliest if line.busy_us >= least):
        rows.append(f"  {'' if index else 'lines':8} {_line_text(line)}")
    for advice in profile.advice:
        message = f"{advice.kind}: {advice.message}; {gain_text(advice, profile)}"
        rows.append(f"{place_text(advice.place)}: advice: {message}")
        rows += [f"{place_text(place)}: note: and here" for place in advice.other_places]
    return "\n".join(map(printable, rows))


def run_text(profiles: Iterable[Profile]) -> Iterator[str]:
    """A paragraph for each launch, or for each run of equal ones, and then their sum."""
    launches, total = 0, 0.0
    for profile, equal in groupby(profiles):
        repeats = sum(1 for _ in equal)
        launches, total = launches + repeats, total + repeats * profile.duration_us
        yield profile_text(profile, repeats)
    if launches > 1:
        yield f"asctwin: predicted {microseconds(total)} for all {launches:,} launches"


def _pipe_shares(kind: CoreKindTime, duration: float) -> str:
    return ", ".join(
        f"{pipe} {kind.pipes_us[pipe] / duration:.0%}" for pipe in PIPES if pipe in kind.pipes_us
    )


def _distance(limit: float, profile: Profile) -> str:
    return f"{limit / profile.duration_us:.0%} of the limit, which is {microseconds(limit)}"


def _line_text(line: LineCost) -> str:
    source = source_line(asdict(line.place)) if line.place else ""
    if len(source) > _MOST_SOURCE_COLUMNS:
        source = f"{source[: _MOST_SOURCE_COLUMNS - 3]}..."
    where = f"{line.pipe:4}  {place_text(line.place)}"
    return f"{microseconds(line.busy_us):>10}  {where}  {source or line.call}"
