"""A file of known problems, so that only new ones fail a run.

A finding is known by its operator, kind, file and the text of its line, so it stays known when the
line moves. Any other problem is known by its operator, cause and case.
"""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple, Self

from asctwin.files.atomic import replacing
from asctwin.operator_testing.results.result import Problem, Result, Verdict
from asctwin.report.page import source_line
from asctwin.repository.discovery import Target

_FORMAT = "asctwin_baseline"
# In place of an explored case's name, which changes with any edit that changes the search.
_EXPLORED = "(explored)"


class Entry(NamedTuple):
    operator: str
    cause: str
    file: str = ""
    code: str = ""
    case: str = ""


class Baseline:
    """Its paths are relative to its own folder."""

    def __init__(self, path: Path, entries: Iterable[Entry] = ()) -> None:
        self.path = path
        self.entries = set(entries)
        self._base = path.resolve().parent

    @classmethod
    def read(cls, path: Path, *, may_be_new: bool = False) -> Self:
        if not path.exists():
            if may_be_new:
                return cls(path)
            raise FileNotFoundError(f"no such file: {path}; --update-baseline makes it")
        try:
            document = json.loads(path.read_bytes())
            entries = [Entry(**record) for record in document["known"]]
            if document[_FORMAT] == 1 and all(type(f) is str for e in entries for f in e):
                return cls(path, entries)
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError):
                raise ValueError(f"{path}:{error.lineno}: this is not JSON: {error.msg}") from None
        raise ValueError(f"{path} is not a baseline that this asctwin reads")

    def write(self) -> None:
        """A sorted line for each entry, which suits a diff."""
        records = ({k: v for k, v in e._asdict().items() if v} for e in sorted(self.entries))
        lines = ",".join(f"\n{json.dumps(record)}" for record in records)
        with replacing([self.path]) as (file,):
            file.write(f'{{"{_FORMAT}": 1, "known": [{lines}\n]}}\n'.encode())

    def entry(self, target: Target, result: Result, problem: Problem) -> Entry:
        operator, is_explored = target.name_from(self._base), result.case.origin is not None
        if problem.finding and (place := problem.finding.place):
            file = os.path.relpath(Path(place.file).resolve(), self._base)
            code = " ".join(source_line(asdict(place)).split())
            return Entry(operator, problem.cause, file, code, _EXPLORED if is_explored else "")
        return Entry(operator, problem.cause, case=_EXPLORED if is_explored else result.case.name)

    def excuse(self, target: Target, result: Result, *, learns: bool = False) -> None:
        """Marks its known problems. If there are no others, the verdict becomes KNOWN."""
        for problem in result.problems:
            entry = self.entry(target, result, problem)
            same_line = [entry._replace(case=case) for case in ("", _EXPLORED) if entry.file]
            problem.is_known = learns or not self.entries.isdisjoint([entry, *same_line])
        if result.problems and all(problem.is_known for problem in result.problems):
            result.verdict = Verdict.KNOWN

    def seen(self, runs: Mapping[Target, list[Result]]) -> set[Entry]:
        pairs = ((target, result) for target, results in runs.items() for result in results)
        return {self.entry(t, result, p) for t, result in pairs for p in result.problems}

    def outdated(self, runs: Mapping[Target, list[Result]], has_explored: bool) -> set[Entry]:
        """The entries of these operators that none of their cases showed."""
        names = {target.name_from(self._base) for target in runs}
        theirs = {e for e in self.entries if e.operator in names}
        return {e for e in theirs if has_explored or e.case != _EXPLORED} - self.seen(runs)
