"""What each commit changed against its first parent. No file's content is read.

This is most of a log's bulk, and most runs need little of it, so the store keeps it apart.
"""

from collections import defaultdict
from collections.abc import Iterator

from doc_check.core.git import Git, fields
from doc_check.core.store import Key, Store, StoreTable

_OPTIONS = "--stdin --always -r -z --root --raw --no-abbrev --no-renames --ignore-submodules=none"
_DIFFS = StoreTable[tuple[Key, str], str | None]("diffs", revive=str)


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
    def __init__(self, git: Git | None, store: Store, extent: Key) -> None:
        self._git = git
        self._store = store
        self._extent = extent

    def of(self, changes: list[str]) -> list[str | None]:
        """For each commit, written with its first parent after it. None where a partial clone lacks the trees."""
        keys = [(self._extent, change) for change in changes]
        return list(self._store.many(_DIFFS, keys, self._ask_git).values())

    def _ask_git(self, keys: list[tuple[Key, str]]) -> dict[tuple[Key, str], str | None]:
        assert self._git
        # Newest first, since a partial clone stops at the first tree that it lacks.
        request = "".join(f"{change}\n" for _, change in reversed(keys))
        output, _ = self._git.run_on_objects("diff-tree", *_OPTIONS.split(), stdin=request.encode())
        by_commit: dict[str, list[str]] = defaultdict(list)
        current: list[str] = []
        parts = iter(fields(output))
        for part in parts:
            if part[0] == ":":
                current += part, next(parts, "")
            else:
                current = by_commit[part]
        diffs: dict[tuple[Key, str], str | None] = dict.fromkeys(keys)
        for key in keys:
            commit = key[1].partition(" ")[0]
            if commit in by_commit:
                diffs[key] = "\0".join(by_commit[commit])
        return diffs
