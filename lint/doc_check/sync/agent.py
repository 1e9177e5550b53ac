"""Run the user's agent."""

import fcntl
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from doc_check.core.errors import DocCheckError
from doc_check.repo.location import Location

_CANNOT_START = (126, 127)  # as the shell reports it


def run_agent(command: str, prompt: str, root: str, seconds: float) -> str | None:
    """Why the agent failed, if it did. When this returns, nothing that it started in its process group still runs."""
    # A file and not a pipe, so that an agent which never reads cannot block us.
    with tempfile.TemporaryFile() as stdin:
        stdin.write(prompt.encode("utf-8", "replace"))
        stdin.seek(0)
        sys.stderr.flush()
        agent = subprocess.Popen(command, shell=True, cwd=root, stdin=stdin, stdout=2, start_new_session=True)
    try:
        status = agent.wait(seconds)
    except subprocess.TimeoutExpired:
        return f"the agent timed out after {seconds:g} s"
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(agent.pid, signal.SIGKILL)
        agent.wait()
    if status in _CANNOT_START:
        return f"the agent `{command}` could not start"
    if status < 0:
        return f"the agent was killed by signal {-status}"
    return f"the agent failed with exit status {status}" if status else None


@contextmanager
def undisturbed() -> Iterator[None]:
    """Make Ctrl-C wait, so that a rollback is never left half done."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def only_sync(location: Location) -> Iterator[None]:
    """Keep out a second sync, which would undo our agent's edits, and treat being told to stop like Ctrl-C."""
    os.makedirs(location.state_folder, exist_ok=True)
    with open(os.path.join(location.state_folder, "sync.lock"), "w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DocCheckError("another `doc-check sync` is running in this work tree") from None
        handlers = {each: signal.signal(each, signal.default_int_handler) for each in (signal.SIGTERM, signal.SIGHUP)}
        try:
            yield
        finally:
            for each, handler in handlers.items():
                signal.signal(each, handler)
