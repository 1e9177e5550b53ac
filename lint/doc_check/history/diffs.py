"""What each commit changed against its first parent. No file's content is read.

This is most of a log's bulk, and most runs need little of it, so it is kept apart, in batches of commits.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from doc_check.core.git import Git, fields
from doc_check.core.store import Key, Store, StoreTable, digest

COMMITS_IN_A_BATCH = 64  # a new commit reads its batch again, which at this size is about the cost of starting git
_OPTIONS = (
    "--stdin",
    "--always",
    "-r",
    "-z",
    "--root",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--ignore-submodules=none",
)
BATCHES = StoreTable[tuple[Key, bytes], list[str | None]]("diffs")


def entries(diff: str | None) -> Iterator[tuple[str, str]]:
    """For each file, git's `:mode mode blob blob status`, and the path."""
    parts = (diff or "").split("\0")
    return zip(parts[::2], parts[1::2], strict=False)


def new_blob(about: str) -> str:
    """Empty where the file is deleted, a symlink or a submodule."""
    if about.startswith("100", 8):
        return about.split(" ")[3]
    return ""


def is_submodule(about: str) -> bool:
    return about.startswith("160", 8)


class Diffs:
    """For one log, whose commits go by their numbers."""

    def __init__(self, git: Git | None, store: Store, extent: Key) -> None:
        self._git = git
        self._store = store
        self._extent = extent
        self._batches: dict[int, list[str | None]] = {}

    def of(self, ids: list[str], parents: list[list[int]], steps: Iterable[int]) -> dict[int, str | None]:
        """None for a commit whose trees a partial clone lacks."""
        places = {step: divmod(step, COMMITS_IN_A_BATCH) for step in steps}
        if unread := {batch for batch, _ in places.values() if batch not in self._batches}:
            self._read(ids, parents, sorted(unread))
        return {step: self._batches[batch][place] for step, (batch, place) in places.items()}

    def _read(self, ids: list[str], parents: list[list[int]], batches: list[int]) -> None:
        numbers, requests = {}, {}
        for batch in batches:
            members = range(batch * COMMITS_IN_A_BATCH, min(len(ids), (batch + 1) * COMMITS_IN_A_BATCH))
            lines = [f"{ids[step]} {ids[parents[step][0]]}" if parents[step] else ids[step] for step in members]
            key = self._extent, digest("\n".join(lines))
            numbers[key], requests[key] = batch, lines

        def read(keys: list[tuple[Key, bytes]]) -> dict[tuple[Key, bytes], list[str | None]]:
            found = self._ask_git(list(chain.from_iterable(requests[key] for key in keys)))
            answers = {}
            for key in keys:
                answers[key] = [found.get(line.partition(" ")[0]) for line in requests[key]]
            return answers

        self._batches |= {numbers[key]: diffs for key, diffs in self._store.many(BATCHES, requests, read).items()}

    def _ask_git(self, lines: list[str]) -> dict[str, str]:
        # Newest first, since a partial clone stops at the first tree that it lacks.
        request = "\n".join([*reversed(lines), ""]).encode()
        output = self._git.run_on_objects("diff-tree", *_OPTIONS, stdin=request)[0] if self._git else b""
        diffs: dict[str, list[str]] = defaultdict(list)
        current: list[str] = []
        parts = iter(fields(output))
        for part in parts:
            if part[0] == ":":
                current += part, next(parts, "")
            else:
                current = diffs[part]
        return {commit: "\0".join(parts) for commit, parts in diffs.items()}
