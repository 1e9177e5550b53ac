"""Run the user's agent command, once or several times side by side."""

import os
import posixpath
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

from doc_check.agents.runner import watchdog
from doc_check.agents.runner.copy import copy_project
from doc_check.project.project import Project

DEFAULT_SECONDS = 600
MOST_OUTPUT_BYTES = 64 << 20  # an agent that prints more is in a loop, and would fill the disk
_POLL_SECONDS = 0.02
# As a git hook exports them. They would send the agent's git back to the project.
_GIT_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")
# For a process that Ctrl-C does not reach, and that can be ended with its children.
_OWN_GROUP: Any = {"start_new_session": True, "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)}
_Key = TypeVar("_Key")


class Agent(NamedTuple):
    command: str  # for the shell
    seconds: float = DEFAULT_SECONDS
    variables: Mapping[str, str] = {}  # for its environment


class Reply(NamedTuple):
    failure: str  # such as "timed out after 5 s"; empty when it ended well
    output: str
    errors: str
    root: Path  # where it ran

    @property
    def hint(self) -> str:
        """Its last words, to append to a failure. They usually name the cause, such as a missing login."""
        lines = (self.errors.strip() or self.output.strip()).splitlines()
        if not lines:
            return ""
        return f" ({lines[-1][:200]})"

    def project_path(self, written: str) -> str:
        """A path as the agent gave it, from the project's root. It is not checked in any way."""
        return posixpath.normpath(written.replace("\\", "/").removeprefix(self.root.as_posix() + "/"))


class Workplace(NamedTuple):
    source: Path  # the folder that the command was written for
    root: Path  # where it runs
    watchdog: IO[bytes]

    def ask(self, agent: Agent, prompt: str, stop: threading.Event | None = None) -> Reply:
        """Whatever the agent started ends with it."""
        variables = {name: value for name, value in os.environ.items() if name not in _GIT_PLACES}
        for name in "PWD", "OLDPWD", "CLAUDE_PROJECT_DIR":
            variables[name] = str(self.root)
        variables.update(agent.variables)
        project_or_word = rf"""{re.escape(str(self.source))}[/\\]?(?![^\s'"`;|&)])|[^\s'"`;|&<>()=]+"""
        command = re.sub(project_or_word, self._relocated, agent.command)
        # Files and not pipes, so that an agent which never reads, or leaves a child behind, cannot block us.
        with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            stdin.write(prompt.encode("utf-8", "replace"))
            stdin.seek(0)
            streams: Any = {"stdin": stdin, "stdout": stdout, "stderr": stderr}
            process = subprocess.Popen(command, shell=True, cwd=self.root, env=variables, **streams, **_OWN_GROUP)
            try:
                self.watchdog.write(b"%d\n" % process.pid)
                failure = _wait(process, agent.seconds, [stdout, stderr], stop)
            finally:
                watchdog.end_process_tree(process.pid)
                process.kill()  # should the system have no way to end a tree
                process.wait()
            return Reply(failure, _text_of(stdout), _text_of(stderr), self.root)

    def _relocated(self, match: re.Match[str]) -> str:
        """A word of the command, as it must be here. A file that it names, and that is not here, is copied."""
        word, before = match[0], match.string[: match.start()]
        real = Path(os.path.normpath(self.source / word))
        if Path(word) == self.source:  # as in `cd /home/me/project`
            place = self.root
        elif os.path.isabs(word) or not os.path.exists(real) or real in self.source.parents:
            return word
        elif not real.is_relative_to(self.source):  # as in `../tools/agent.sh`
            place = real
        elif (here := self.root / real.relative_to(self.source)).exists() or not real.is_file():
            return word
        elif os.path.dirname(word) and os.access(real, os.X_OK):  # `.venv/bin/python` needs what lies beside it
            place = real
        else:
            here.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(real, here)
            return word
        if before.count('"') % 2 or before.count("'") % 2:  # it stands in quotes already
            return str(place)
        return f'"{place}"'


@contextmanager
def workplace(project: Project | None) -> Iterator[Workplace]:
    """A throwaway copy of the project, or else an empty folder."""
    source = Path(project.repo.location.root if project else os.getcwd())
    with tempfile.TemporaryDirectory(prefix="doc-check-", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch, "copy", source.name or "project").resolve()
        root.mkdir(parents=True)
        command = [sys.executable, "-I", "-S", watchdog.__file__, scratch]
        silent = subprocess.DEVNULL
        with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=silent, stderr=silent, **_OWN_GROUP) as guard:
            try:
                if project:
                    copy_project(project, root)
                assert guard.stdin
                yield Workplace(source, root, guard.stdin)
            finally:
                guard.kill()


def ask_agent(agent: Agent, prompt: str) -> Reply:
    """Run an agent that needs no tools. `read_answer` finds the JSON in its output."""
    with workplace(None) as place:
        return place.ask(agent, prompt)


def ask_agents(
    project: Project, questions: Mapping[_Key, tuple[Agent, str]], at_once: int
) -> Generator[tuple[_Key, Reply], None, None]:
    """Each key and its reply, as they come. Each agent has a copy. Close the generator to end those that still run."""
    stop = threading.Event()

    def ask(key: _Key) -> tuple[_Key, Reply]:
        with workplace(project) as place:
            return key, place.ask(*questions[key], stop)

    pool = ThreadPoolExecutor(at_once)
    try:
        running = {pool.submit(ask, key) for key in questions}
        while running:
            # On Windows, Ctrl-C does not end a wait that has no timeout.
            done, running = wait(running, _POLL_SECONDS, FIRST_COMPLETED)
            for future in done:
                yield future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


@contextmanager
def stoppable() -> Iterator[None]:
    """Treat SIGTERM like Ctrl-C."""
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, handler)


def _wait(process: subprocess.Popen[Any], seconds: float, streams: list[IO[Any]], stop: threading.Event | None) -> str:
    """Gives the failure, if any."""
    deadline = time.monotonic() + seconds
    while process.poll() is None:
        if time.monotonic() > deadline or (stop and stop.is_set()):
            return f"timed out after {seconds:g} s"
        if sum(os.fstat(each.fileno()).st_size for each in streams) > MOST_OUTPUT_BYTES:
            return f"printed more than {MOST_OUTPUT_BYTES >> 20} MiB"
        time.sleep(_POLL_SECONDS)
    if process.returncode:
        return f"failed with exit status {process.returncode}"
    return ""


def _text_of(stream: IO[bytes]) -> str:
    stream.seek(0)
    return stream.read(MOST_OUTPUT_BYTES).decode("utf-8", "replace")
