"""Lets a signal end a long call into the library.

Python runs a signal's handler only on the main thread, between two of its own instructions. So the
main thread hands the call to another thread, and waits.
"""

import os
import threading
from collections.abc import Callable
from queue import SimpleQueue

__tracebackhide__ = True

_RETRY_SECONDS = 0.01
# A signal that the system gives to another thread does not wake the main one.
_WAKE_SECONDS = 0.1


class _Job:
    def __init__(self, call: Callable[[], None]) -> None:
        self.call = call
        self.error: BaseException | None = None
        self.is_done = False
        self.running = threading.Lock()
        self.running.acquire()


_queues: dict[int, SimpleQueue[_Job]] = {}  # by process, since a forked child has no worker


def _work(jobs: SimpleQueue[_Job]) -> None:
    while True:
        job = jobs.get()
        try:
            job.call()
        except BaseException as error:
            job.error = error
        job.is_done = True
        job.running.release()
        del job  # and with it the caller's arrays


def _jobs() -> SimpleQueue[_Job] | None:
    """None if this thread gets no signals, or if Python is exiting and so starts no thread."""
    if threading.current_thread() is not threading.main_thread():
        return None
    if not threading.main_thread().is_alive():
        return None
    if os.getpid() not in _queues:
        jobs: SimpleQueue[_Job] = SimpleQueue()
        threading.Thread(target=_work, args=(jobs,), name="asctwin", daemon=True).start()
        _queues[os.getpid()] = jobs
    return _queues[os.getpid()]


def call_interruptibly(call: Callable[[bool], None], interrupt: Callable[[], object]) -> None:
    """`call` learns whether `interrupt` is to apply to it. If a signal's handler raises, this
    repeats `interrupt` until the call has ended, and then lets the exception go on."""
    jobs = _jobs()
    if jobs is None:
        return call(False)
    job = _Job(lambda: call(True))
    try:
        jobs.put(job)
        while not job.running.acquire(timeout=_WAKE_SECONDS):
            pass
    except BaseException:
        # The worker takes its jobs in order, so this ends even if `job` was never queued.
        jobs.put(fence := _Job(lambda: None))
        while not fence.is_done:
            interrupt()
            fence.running.acquire(timeout=_RETRY_SECONDS)
        raise
    if job.error:
        raise job.error
