"""One `git cat-file` for many requests. That spares starting it, and unpacking a file's older versions anew."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_MOST_BYTES = 4096  # what any pipe holds, so that writing it never waits for the answer to be read
_running: ContextVar[dict[object, "subprocess.Popen[bytes]"] | None] = ContextVar("cat-file", default=None)


@contextmanager
def keeping_git_running() -> Iterator[None]:
    """Only for the length of one task: on Windows, a pack that git holds open cannot be replaced."""
    if _running.get() is not None:
        yield
        return
    processes: dict[object, subprocess.Popen[bytes]] = {}
    token = _running.set(processes)
    try:
        yield
    finally:
        _running.reset(token)
        for process in processes.values():
            _end(process)


def answers(key: object, start: Callable[[], "subprocess.Popen[bytes]"], request: bytes, whole: bool) -> bytes | None:
    """What git prints for the request's lines: a header for each, and with `whole` the content too.

    None if the caller must run git itself. That goes for any failure too, so that the caller meets its cause.
    """
    processes = _running.get()
    if processes is None:
        return None
    with suppress(OSError):
        if key not in processes:
            processes[key] = start()
        parts = []
        first = 0
        while first < len(request):
            last = request.rfind(b"\n", first, first + _MOST_BYTES) + 1 or request.index(b"\n", first) + 1
            parts += _exchange(processes[key], request[first:last], whole)
            first = last
        return b"".join(parts)
    if key in processes:
        _end(processes.pop(key))
    return None


def _exchange(process: "subprocess.Popen[bytes]", request: bytes, whole: bool) -> list[bytes]:
    assert process.stdin and process.stdout
    process.stdin.write(request)
    process.stdin.flush()
    parts = []
    for _ in range(request.count(b"\n")):
        parts.append(process.stdout.readline())
        size = parts[-1].rstrip().rpartition(b" ")[2]
        if whole and size.isdigit():
            parts.append(process.stdout.read(int(size) + 1))
            if len(parts[-1]) <= int(size):
                raise BrokenPipeError
        if not parts[-1].endswith(b"\n"):
            raise BrokenPipeError
    return parts


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(OSError), process:  # leaving closes the pipes, at which git exits
        pass
