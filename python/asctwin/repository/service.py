"""The process in which one operator's golden and kernels run. worker.py starts and watches it."""

import os
import sys
from collections.abc import Iterator
from multiprocessing.connection import Connection
from typing import Any

from asctwin.operator_testing.results.result import Result, cause_of
from asctwin.operator_testing.session import Session


def serve(requests: "Connection[Any, Any]", replies: "Connection[Any, Any]") -> None:
    """A request is a method of Session, and its arguments. The last reply to each is "done"."""

    def on_stage(*case_and_stage: object) -> None:
        replies.send(("stage", *case_and_stage))

    try:
        folder, settings, extras = requests.recv()
        with Session(folder, settings, extras, on_stage) as session:
            while True:
                method, *arguments = requests.recv()
                answer = getattr(session, method)(*arguments)
                if isinstance(answer, Iterator):
                    for result in answer:
                        _send_result(replies, result)
                    answer = None
                replies.send(("done", answer))
    except EOFError:
        pass
    except (ValueError, TypeError, OSError) as error:
        replies.send(("failure", cause_of(error), str(error).rstrip()))


def _send_result(replies: "Connection[Any, Any]", result: Result) -> None:
    """With how much this process has printed so far, to the file that is its output."""
    sys.stdout.flush()
    replies.send(("result", result, os.fstat(sys.stdout.fileno()).st_size))


if __name__ == "__main__":
    descriptors = list(map(int, sys.argv[1:]))
    for descriptor in descriptors:
        os.set_inheritable(descriptor, False)  # or a golden's child would hide this one's end
    serve(Connection(descriptors[0], writable=False), Connection(descriptors[1], readable=False))
