"""What every question about history starts from: git, the log, the work tree, and where answers are kept."""

import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Protocol

from doc_check.core import paths
from doc_check.core.git import Git, blob_ids
from doc_check.core.store import Key, Store, StoreTable
from doc_check.history.diffs import Diffs
from doc_check.history.log import CommitLog, read_log
from doc_check.history.timeline import Timeline

UNCOMMITTED = ""  # stands in for a commit's id

LOG = StoreTable[Key, CommitLog]("log", revive=CommitLog, flatten=vars)
# For each file: its blob at HEAD and its stamp, and whether it then differed from that blob.
_EDITED = StoreTable[str, dict[str, list[str | bool]]]("edited files", revive=dict)
_TIMELINE = StoreTable[Key, Timeline]("timeline", is_kept_on_disk=False)


def when(commit: str) -> str:
    """The end of a sentence that names a commit."""
    if commit == UNCOMMITTED:
        return "in the uncommitted change"
    return f"in {commit[:7]}"


class _Stamper(Protocol):
    def stamp(self, path: str) -> int: ...


class WorkTree(Protocol):
    @property
    def disk(self) -> _Stamper: ...

    @property
    def overlay(self) -> Mapping[str, bytes | None]: ...

    @property
    def files(self) -> set[str]: ...

    @property
    def deleted(self) -> set[str]:
        """The files that are in git's index, but gone from the disk."""

    def content(self, path: str) -> bytes | None:
        """None for a symlink, and for a file that cannot be read."""


class Past:
    def __init__(self, git: Git | None, work_tree: WorkTree, store: Store) -> None:
        self.git = None
        if git and git.head:
            self.git = git
        self.work_tree = work_tree
        self.store = store
        self._edited: dict[str, bool] = {}

    @cached_property
    def timeline(self) -> Timeline:
        git = self.git
        return self.store.one(_TIMELINE, (self.extent, git and git.head), self._read_timeline)

    @cached_property
    def extent(self) -> Key:
        """How much of the history this clone has. A commit's id fixes its past, but a fetch can reveal more of it."""
        if not self.git:
            return None
        extent: list[Key] = list(self.git.partial_packs)
        for name in "shallow", "info/grafts":
            with suppress(FileNotFoundError):
                info = os.stat(os.path.join(self.git.common_directory, name))
                extent += info.st_mtime_ns, info.st_size
        return tuple(extent)

    def contents(self, blobs: Iterable[str]) -> dict[str, bytes | None]:
        """Of those blobs that this clone has. None for one that is too large."""
        if not self.git:
            return {}
        return self.git.contents(blobs)

    @cached_property
    def edited_documents(self) -> list[str]:
        """Where uncommitted lines may have come from."""
        return self.edited("documents", paths.is_markdown)

    def edited(self, name: str, is_wanted: Callable[[str], bool]) -> list[str]:
        """Those of HEAD's files that are changed or gone in the work tree. The store knows the choice by its name."""
        known = self.store.get(_EDITED, name) or {}
        states: dict[str, list[str | bool]] = {}
        for path, blob in self.timeline.log.tree.items():
            if not is_wanted(path):
                continue
            premise = f"{blob[:12]} {self.work_tree.disk.stamp(path)}"
            if path in self.work_tree.overlay:
                states[path] = ["", self.is_edited(path)]
            elif path in known and known[path][0] == premise:
                states[path] = known[path]
            else:
                states[path] = [premise, self.is_edited(path)]
        if states != known:
            self.store.put(_EDITED, name, states)
        return sorted(path for path, (_, is_edited) in states.items() if is_edited)

    def last_change(self, path: str) -> str:
        """The newest commit of the main line that changed the file, or UNCOMMITTED."""
        steps = self.timeline.steps(path)
        if steps:
            return self.timeline.log.ids[steps[-1]]
        return UNCOMMITTED

    def is_edited(self, path: str) -> bool:
        """Whether a file of HEAD's is changed or gone in the work tree."""
        if path not in self._edited:
            self._edited[path] = self._differs(path, self.timeline.log.tree.get(path, ""))
        return self._edited[path]

    def _differs(self, path: str, blob: str) -> bool:
        if not blob or path not in self.work_tree.files:
            return bool(blob)
        data = self.work_tree.content(path)
        return data is not None and blob not in blob_ids(data, like=blob)

    def _read_timeline(self) -> Timeline:
        diffs = Diffs(self.git, self.store, self.extent)
        if not self.git or not self.git.head:
            return Timeline(CommitLog({}), diffs)
        known = self.store.get(LOG, self.extent)
        log = read_log(self.git, self.git.head, known, diffs)
        if log is not known:
            self.store.put(LOG, self.extent, log)
        return Timeline(log, diffs)
