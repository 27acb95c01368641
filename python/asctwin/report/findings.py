"""Findings as objects, with the fields of their JSON records."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Place:
    """A line of the user's source."""

    file: str
    line: int
    function: str


@dataclass(frozen=True)
class Note:
    message: str
    place: Place | None


@dataclass(frozen=True)
class Finding:
    """One thing that went wrong in a launch, however often it did."""

    kind: str
    severity: Literal["error", "warning"]
    message: str
    place: Place | None
    callers: tuple[Place, ...]  # innermost first
    notes: tuple[Note, ...]
    core: int  # the first that it happened on
    count: int
    cores: int
    folded: bool  # it seems to have the same cause as the finding before it


def place_of(record: dict[str, Any] | None) -> Place | None:
    return Place(record["file"], record["line"], record["function"]) if record else None


def finding_of(record: dict[str, Any]) -> Finding:
    return Finding(
        kind=record["kind"],
        severity=record["severity"],
        message=record["message"],
        place=place_of(record["place"]),
        callers=tuple(filter(None, map(place_of, record["callers"]))),
        notes=tuple(Note(note["message"], place_of(note["place"])) for note in record["notes"]),
        core=record["core"],
        count=record["count"],
        cores=record["cores"],
        folded=record["folded"],
    )
