"""The report of an earlier run, reused only while nothing that it could depend on has changed.

This module is all that a warm run loads of the engine, so it imports little.
"""

import json
import os
import sys
import time
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from doc_check import __version__
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Edit, Finding, Related, Report, RuleCount, Span
from doc_check.git.command import Git
from doc_check.repo.listing import ask_git
from doc_check.repo.stamps import stamps

_FORMAT = 2
_MOST_ENTRIES = 64
# What, besides HEAD, decides the history that git can show.
_GIT_FILES = ("shallow", "objects/pack", "info/grafts", "info/attributes", "config")


class Cache:
    """One file per request: a digest on the first line, which covers both the project's state and the JSON below."""

    def __init__(self, git: Git, state_folder: str) -> None:
        self._git = git
        self._started = time.time_ns()
        self._folder = os.path.join(state_folder, "cache")

    def load(self, request: object) -> Report | None:
        """`request` is whatever selects the report, such as the named files."""
        try:
            with open(self._file(request), "rb") as file:
                digest, _, body = file.read().partition(b"\n")
            paths, report = json.loads(body)
            return _report(*report) if digest == self._digest(request, ask_git(self._git), paths, body) else None
        except (OSError, ValueError, TypeError, RecursionError):
            return None

    def store(
        self, request: object, report: Report, listing: bytes, project_paths: set[str], other_files: list[str]
    ) -> None:
        """`listing` is git's, as the run saw it. `other_files` are the code that ran and those that options named."""
        from doc_check.writer.files import write_atomically

        paths = [f"{self._git.root}/{path}" for path in sorted(project_paths)]
        paths += [os.path.join(self._git.common_directory, name) for name in _GIT_FILES]
        paths += [*map(os.path.realpath, other_files), *filter(os.path.isabs, sys.path)]
        body = json.dumps([paths, report]).encode()
        if digest := self._digest(request, listing, paths, body):
            with suppress(DocCheckError, OSError):  # a cache that cannot be written only costs time
                write_atomically(self._file(request), digest + b"\n" + body)
                for entry in sorted(os.scandir(self._folder), key=lambda each: -each.stat().st_mtime)[_MOST_ENTRIES:]:
                    os.unlink(entry)

    def _key(self, request: object) -> bytes:
        return ascii((_FORMAT, __version__, sys.version, sys.path, self._git.root, request)).encode()

    def _file(self, request: object) -> str:
        return os.path.join(self._folder, blake2b(self._key(request), digest_size=10).hexdigest())

    def _digest(self, request: object, listing: bytes, paths: list[str], body: bytes) -> bytes | None:
        if (state := stamps(paths, self._started)) is None:
            return None
        return (
            blake2b(b"\0".join([self._key(request), str(self._git.head).encode(), listing, state, body]))
            .hexdigest()
            .encode()
        )


def _report(files: list[str], findings: list[list[Any]], counts: list[list[Any]], *messages: list[str]) -> Report:
    """Undo what JSON did to the tuples."""
    restored = [Finding(*each) for each in findings]
    restored = [
        each._replace(
            span=Span(*each.span),
            edits=tuple(Edit(path, span and Span(*span), text) for path, span, text in each.edits),
            related=tuple(Related(path, Span(*span), message) for path, span, message in each.related),
        )
        for each in restored
    ]
    return Report(files, restored, [RuleCount(*count) for count in counts], *messages)
