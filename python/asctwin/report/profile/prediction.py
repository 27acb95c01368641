"""A launch's predicted time as objects, with the fields of its JSON record."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from asctwin.report.findings import Place, place_of
from asctwin.report.records import Record

# In the order in which data flows.
PIPES = ("MTE2", "MTE1", "M", "FIX", "V", "MTE3", "S")


@dataclass(frozen=True)
class Advice:
    """A change to the kernel, and how much shorter the launch is predicted to be with it."""

    kind: str
    message: str
    place: Place | None
    other_places: tuple[Place, ...]
    gain_us: float


@dataclass(frozen=True)
class LineCost:
    """One source line's work on one pipe. Times are means over the cores."""

    place: Place | None
    call: str
    pipe: str
    core_kind: str
    count: int
    busy_us: float
    wait_us: float  # for which it kept a pipe from its next instruction


@dataclass(frozen=True)
class CoreKindTime:
    """The means over the cores of one kind that the launch used."""

    core_kind: str
    used: int
    available: int
    time_us: float
    pipes_us: Mapping[str, float]


@dataclass(frozen=True)
class Profile:
    """What a launch is predicted to take on the card. It prints as `asctwin profile` would."""

    kernel: str
    chip: str
    blocks: int
    duration_us: float
    pipes_us: Mapping[str, float]
    bound: str  # the busiest pipe
    bound_core_kind: str
    launch_us: float
    memory_limit_us: float
    compute_limit_us: float
    main_memory_bytes: int
    core_kinds: tuple[CoreKindTime, ...]
    advice: tuple[Advice, ...]  # the largest gain first
    lines: tuple[LineCost, ...]

    def __str__(self) -> str:
        from asctwin.report.profile.text import profile_text  # which uses these classes

        return profile_text(self)


def profiled(launches: Iterable[Record]) -> Iterator[Record]:
    """One that ended early, or was built with --fast, has no prediction."""
    return (launch for launch in launches if "profile" in launch)


def profile_of(launch: Record) -> Profile:
    record = launch["profile"]
    return Profile(
        kernel=launch["kernel"],
        chip=launch["chip"],
        blocks=launch["blocks"],
        duration_us=record["duration_us"],
        pipes_us=record["pipes_us"],
        bound=record["bound"],
        bound_core_kind=record["bound_core_kind"],
        launch_us=record["launch_us"],
        memory_limit_us=record["memory_limit_us"],
        compute_limit_us=record["compute_limit_us"],
        main_memory_bytes=record["main_memory_bytes"],
        core_kinds=tuple(CoreKindTime(**kind) for kind in record["core_kinds"]),
        advice=tuple(map(_advice_of, record["advice"])),
        lines=tuple(
            LineCost(**line | {"place": place_of(line["place"])}) for line in record["lines"]
        ),
    )


def _advice_of(record: Record) -> Advice:
    others = tuple(filter(None, map(place_of, record["other_places"])))
    return Advice(
        record["kind"], record["message"], place_of(record["place"]), others, record["gain_us"]
    )
