"""What `asctwin profile` does with a run's records once it has ended."""

import io
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from asctwin.files.atomic import replacing
from asctwin.report.profile import tables
from asctwin.report.profile.baseline import Totals, compare, kernel_totals
from asctwin.report.profile.prediction import profile_of, profiled
from asctwin.report.profile.text import printable, run_text
from asctwin.report.profile.trace import trace_pieces
from asctwin.report.records import Record, read_launches


@dataclass(frozen=True)
class Session:
    reports: Sequence[Path] = ()  # which the caller writes
    trace: Path | None = None
    csv_folder: Path | None = None
    baseline: Totals | None = None
    percent_allowed: float = 0
    checked: bool = True

    def settings(self) -> Mapping[str, str]:
        """The variables that make the library predict."""
        draws = self.trace is not None or any(path.suffix == ".html" for path in self.reports)
        return {
            "ASCTWIN_PROFILE": "1",
            "ASCTWIN_PROFILE_TIMELINE": "1" if draws else "0",
            "ASCTWIN_PROFILE_UNCHECKED": "0" if self.checked else "1",
        }

    def finish(self, records: Path) -> bool:
        """Prints the predictions and writes the files. Returns whether a kernel is too slow."""

        def launches() -> Iterator[Record]:
            return profiled(read_launches(records))

        print_predictions(launches())
        _explain_what_is_missing(records)
        if self.trace:
            with replacing([self.trace]) as (file,):
                file.writelines(piece.encode() for piece in trace_pieces(launches()))
        if self.csv_folder:
            self.csv_folder.mkdir(exist_ok=True)
            with replacing([self.csv_folder / name for name in tables.NAMES]) as files:
                texts = [io.TextIOWrapper(file, "utf-8", "replace", newline="") for file in files]
                tables.write_tables(launches(), *texts)
                for text in texts:
                    text.detach()
        if self.baseline is None or not (totals := kernel_totals(launches())):
            return self.baseline is not None
        lines, is_slower = compare(self.baseline, totals, self.percent_allowed)
        print(*lines, sep="\n", flush=True)
        return is_slower


def print_predictions(launches: Iterable[Record]) -> None:
    for paragraph in run_text(map(profile_of, profiled(launches))):
        print(paragraph, flush=True)


def _explain_what_is_missing(records: Path) -> None:
    reasons, count = {}, 0
    for launch in read_launches(records):
        count += launch["blocks"] > 0
        if launch["blocks"] > 0 and "profile" not in launch:
            has_error = any(finding["severity"] == "error" for finding in launch["findings"])
            reasons[launch["kernel"]] = (
                "it ended early" if has_error else "it was built with --fast"
            )
    notes = [f"no predicted time for {kernel}: {reason}" for kernel, reason in reasons.items()]
    for note in notes if count else ["no predicted time: no kernel was launched"]:
        print(f"asctwin: {printable(note)}", file=sys.stderr)
