"""A change to the code, as hunks."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, NamedTuple

from doc_check.claims.code.files import LARGEST_HANDWRITTEN, CodeFile, is_code
from doc_check.files.revision import Difference
from doc_check.history.renames import uncommitted_renames

# An excerpt goes into reports and prompts, where it must fit on a screen.
_LONGEST_EXCERPT = 16  # lines on each side
_LONGEST_LINE = 240  # characters
_CONTEXT = 2  # lines above
_MOST_COMPARISONS = 25_000_000  # old lines times new lines; past it, all between the common ends is one hunk


class Excerpt(NamedTuple):
    path: str
    diff: str


class Hunk(NamedTuple):
    old: CodeFile
    new: CodeFile
    removed: range  # lines count from 0
    added: range

    def excerpt(self, focus: int = 0) -> Excerpt:
        """Of a long hunk, only the part around its line number `focus`."""
        skip = max(0, focus - _LONGEST_EXCERPT // 2)
        removed = self.removed[skip:][:_LONGEST_EXCERPT]
        added = self.added[skip:][:_LONGEST_EXCERPT]
        above = range(added.start)[-_CONTEXT:]
        if skip:
            above = range(0)
        body = []
        for sign, file, lines in (" ", self.new, above), ("-", self.old, removed), ("+", self.new, added):
            for line in lines:
                body.append(sign + file.lines[line][:_LONGEST_LINE])
        was = f"{removed.start + 1 - len(above)},{len(above) + len(removed)}"
        now = f"{added.start + 1 - len(above)},{len(above) + len(added)}"
        return Excerpt(self.new.path, "\n".join([f"@@ -{was} +{now} @@", *body]))


class Change:
    def __init__(self, difference: Difference) -> None:
        self.commit, self.files, self.unknown = difference
        self.added: dict[str, bytes] = {}
        self.deleted: dict[str, bytes] = {}
        for path, (old, new) in self.files.items():
            if old is None:
                self.added[path] = new or b""
            elif new is None:
                self.deleted[path] = old

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The new file that holds most of the lines of each deleted one."""
        return uncommitted_renames(self.deleted, self.added)

    @cached_property
    def old_paths(self) -> dict[str, str]:
        return {new: old for old, new in self.renamed.items()}

    @cached_property
    def hunks(self) -> dict[str, list[Hunk]]:
        """By the file's present path, or its last. Prose, binaries and generated files have none."""
        found = {}
        for path, (old_data, new_data) in self.files.items():
            target = self.renamed.get(path, path)
            old = CodeFile(path, old_data)
            new = CodeFile(target, self.added.get(target, new_data))
            is_handwritten = max(len(old.data), len(new.data)) <= LARGEST_HANDWRITTEN
            if is_code(path) and is_handwritten and path not in self.old_paths:
                found[target] = [Hunk(old, new, *lines) for lines in differences(old.lines, new.lines)]
        return found


def differences(old: Sequence[Any], new: Sequence[Any]) -> list[tuple[range, range]]:
    """Each run of old lines, with the new lines that took its place."""
    removed, added = range(len(old)), range(len(new))
    while removed and added and old[removed[0]] == new[added[0]]:
        removed, added = removed[1:], added[1:]
    while removed and added and old[removed[-1]] == new[added[-1]]:
        removed, added = removed[:-1], added[:-1]
    if len(removed) * len(added) > _MOST_COMPARISONS:
        return [(removed, added)]
    found = []
    matcher = SequenceMatcher(None, old[removed.start : removed.stop], new[added.start : added.stop])
    for tag, start, stop, new_start, new_stop in matcher.get_opcodes():
        if tag != "equal":
            found.append((removed[start:stop], added[new_start:new_stop]))
    return found
