"""The changes between two versions of a file."""

from bisect import bisect_right
from collections.abc import Container
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from doc_check.code.declarations import Declaration, declarations
from doc_check.code.differences import differences

# An excerpt goes into reports and prompts, where it must fit on a screen.
LONGEST_EXCERPT = 16  # lines on each side
LONGEST_LINE = 240  # characters
_CONTEXT = 2  # lines above and below


class Side:
    """One version of a file. Lines count from 0."""

    def __init__(self, path: str, code: bytes) -> None:
        self.path = path
        self.code = code
        self.lines = code.splitlines()

    @cached_property
    def starts(self) -> list[int]:
        return list(accumulate(map(len, self.code.splitlines(keepends=True)), initial=0))

    def text(self, lines: range) -> list[str]:
        return [line.decode("utf-8", "replace") for line in self.lines[lines.start : lines.stop]]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def declared(self, lines: range, among: Container[str] | None = None) -> list[Declaration]:
        start, stop = self.starts[lines.start], self.starts[min(lines.stop, len(self.lines))]
        return declarations(self.path, self.code, start, stop, among) if lines else []


class Hunk(NamedTuple):
    old: Side
    new: Side
    removed: range
    added: range

    @property
    def path(self) -> str:
        return self.new.path

    def excerpt(self, focus: int = 0) -> "Excerpt":
        """The hunk with some context. Of a long one, only the part around its line number `focus`."""
        removed, added = _around(self.removed, focus), _around(self.added, focus)
        is_whole = (removed, added) == (self.removed, self.added)
        context = _CONTEXT if is_whole else 0
        above = self.new.text(range(max(0, added.start - context), added.start))
        below = self.new.text(range(added.stop, added.stop + context))
        body = []
        for sign, lines in (" ", above), ("-", self.old.text(removed)), ("+", self.new.text(added)), (" ", below):
            body += [sign + line[:LONGEST_LINE] for line in lines]
        old, new = (f"{each.start + 1 - len(above)},{len(each) + len(above) + len(below)}" for each in (removed, added))
        cut = "" if is_whole else f" part of {len(self.removed)} lines removed and {len(self.added)} added"
        return Excerpt(self.path, "\n".join([f"@@ -{old} +{new} @@{cut}", *body]))


class Excerpt(NamedTuple):
    path: str
    diff: str


def _around(lines: range, focus: int) -> range:
    skip = min(focus - LONGEST_EXCERPT // 2, len(lines) - LONGEST_EXCERPT)
    return lines[max(0, skip) :][:LONGEST_EXCERPT]


def hunks_between(old: Side, new: Side) -> list[Hunk]:
    return [Hunk(old, new, removed, added) for removed, added in differences(old.lines, new.lines)]
