"""A forked process that gets ready while this one goes on, and then answers one question."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

_Question = TypeVar("_Question")
_Answer = TypeVar("_Answer")


class Worker(Generic[_Question, _Answer]):
    """Only ever saves time: where it cannot start, or fails, there is no answer and the caller does the work."""

    def __init__(self, prepare: Callable[[], Callable[[_Question], _Answer]]) -> None:
        self._pid = 0
        if sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2 or threading.active_count() > 1:
            return
        (questions, self._questions), (self._answers, answers) = os.pipe(), os.pipe()
        with suppress(OSError):
            if not (pid := os.fork()):
                try:
                    os.close(self._questions)
                    respond = prepare()
                    with open(questions, "rb") as source, open(answers, "wb") as sink:
                        pickle.dump(respond(pickle.load(source)), sink)
                finally:
                    os._exit(0)
            self._pid = pid
        for end in (questions, answers) if self._pid else (questions, answers, self._questions, self._answers):
            os.close(end)

    def ask(self, question: _Question) -> None:
        if self._pid:
            with suppress(OSError), open(self._questions, "wb", closefd=False) as sink:
                pickle.dump(question, sink)

    def answer(self) -> _Answer | None:
        """Call `ask` first."""
        if self._pid:
            with suppress(EOFError, pickle.UnpicklingError), open(self._answers, "rb", closefd=False) as source:
                answer: _Answer = pickle.load(source)
                return answer
        return None

    def close(self) -> None:
        if self._pid:
            os.kill(self._pid, signal.SIGKILL)
            os.waitpid(self._pid, 0)
            os.close(self._questions)
            os.close(self._answers)
            self._pid = 0
