"""The predicted timeline in the Trace Event Format, which Perfetto and Chrome open.

Each core is a process and each of its pipes a thread. Launches follow each other with no gap.
"""

import json
from collections.abc import Iterable, Iterator

from asctwin.report.profile.prediction import PIPES, profile_of
from asctwin.report.profile.text import place_text
from asctwin.report.records import Record

_THREADS_PER_PROCESS = 8


def trace_pieces(launches: Iterable[Record]) -> Iterator[str]:
    yield '{"displayTimeUnit": "ns", "traceEvents": ['
    for index, event in enumerate(_events(launches)):
        yield f"{',' * (index > 0)}\n{json.dumps(event)}"
    yield "\n]}\n"


def _events(launches: Iterable[Record]) -> Iterator[Record]:
    processes: dict[str, int] = {}
    threads: set[int] = set()

    def track(process_name: str, thread_name: str, position: int) -> tuple[Record, list[Record]]:
        """Its numbers, and the events that name it if it is new."""
        process = processes.setdefault(process_name, len(processes) + 1)
        ids = {"pid": process, "tid": process * _THREADS_PER_PROCESS + position}
        names = {"process_name": process_name, "thread_name": thread_name}
        naming = [ids | {"ph": "M", "name": k, "args": {"name": v}} for k, v in names.items()]
        is_new = ids["tid"] not in threads
        threads.add(ids["tid"])
        return ids, naming if is_new else []

    start = 0.0
    for launch in launches:
        profile = profile_of(launch)
        ids, naming = track("Predicted launches", "Kernels", 0)
        yield from naming
        details = {"blocks": profile.blocks, "bound": profile.bound}
        yield ids | _slice(profile.kernel, start, start + profile.duration_us, details)
        places = [place_text(line.place) for line in profile.lines]
        for lane in launch["profile"]["timeline"]:
            core = f"Predicted {lane['core_kind']} core {lane['core']}"
            ids, naming = track(core, lane["pipe"], PIPES.index(lane["pipe"]))
            yield from naming
            for begin, end, busy, line, count in lane["spans"]:
                name = profile.lines[line].call + f" and {count - 1} more" * (count > 1)
                details = {"line": places[line], "busy_us": busy}
                yield ids | _slice(name, start + begin, start + end, details)
        start += profile.duration_us


def _slice(name: str, begin: float, end: float, details: Record) -> Record:
    # Viewers count whole nanoseconds, and refuse slices that rounding has made overlap.
    begin, end = round(begin, 3), round(end, 3)
    return {"ph": "X", "name": name, "ts": begin, "dur": round(end - begin, 3), "args": details}
