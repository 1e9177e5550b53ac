"""Do one job in a forked process while this one goes on."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

_T = TypeVar("_T")


@contextmanager
def on_second_core(job: Callable[[], _T]) -> Iterator[Callable[[], _T]]:
    """Gives a function that waits for the result. Where the fork is unsafe or fails, that function does the job."""
    if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2 or threading.active_count() > 1:
        yield job
        return
    reading, writing = os.pipe()
    with open(reading, "rb") as source, open(writing, "wb") as sink:
        try:
            child = os.fork()
        except OSError:
            yield job
            return
        if not child:
            try:
                pickle.dump(job(), sink)
                sink.close()
            finally:
                os._exit(0)
        sink.close()

        def result() -> _T:
            try:
                value: _T = pickle.load(source)
            except (EOFError, pickle.UnpicklingError):
                return job()  # doing it here raises the error where it can be reported
            return value

        try:
            yield result
        finally:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
