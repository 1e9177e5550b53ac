"""The versions of each file, and the order of commits."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from doc_check.core import paths
from doc_check.history.diffs import Diffs, entries, new_blob
from doc_check.history.log import CommitLog


class Version(NamedTuple):
    step: int  # the number of the commit that made it
    path: str
    blob: str  # empty where the commit deleted the file, or made it a symlink or a submodule


class Timeline:
    """Commits go by their numbers in the log here."""

    def __init__(self, log: CommitLog, diffs: Diffs) -> None:
        self.log = log
        self._diffs = diffs
        self.head = len(log.ids) - 1
        self._changes: dict[int, dict[str, str]] = {}
        self._branches: dict[int, tuple[set[int], int]] = {}

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {commit: number for number, commit in enumerate(self.log.ids)}

    def changes(self, step: int) -> dict[str, str]:
        """The new blob of each path that the commit changed."""
        if step not in self._changes:
            [diff] = self._diffs.of([self.log.change(step)])
            self._changes[step] = {path: new_blob(about) for about, path in entries(diff)}
        return self._changes[step]

    def steps(self, path: str, tip: int | None = None) -> list[int]:
        """The commits that changed the file along the first parents of `tip`, or of HEAD, oldest first.

        First parents make history a line, on which each version follows from the one before.
        """
        if tip is None:
            tip = self.head
        branch, fork = self._branch(tip)
        steps = []
        for step in self.log.touched.get(path, []):
            if step in branch or (step <= fork and step in self._main_line):
                steps.append(step)
        return steps

    def version(self, path: str, step: int) -> Version:
        return Version(step, path, self.changes(step).get(path, ""))

    def versions(self, path: str) -> list[Version]:
        return [self.version(path, step) for step in self.steps(path)]

    def blob(self, path: str, tip: int) -> str:
        """The file's blob as of a commit, or "" when there was no such file."""
        touched = self.log.touched.get(path, [])
        branch, fork = self._branch(tip)
        for index in reversed(range(bisect_right(touched, tip))):
            step = touched[index]
            if step in branch:
                return self.changes(step)[path]
            if step <= fork and step in self._main_line:
                if step == touched[-1] and path in self.log.tree:
                    return self.log.tree[path]  # which spares reading that commit's diff
                return self.changes(step)[path]
        return ""

    def changed_between(self, one: int, other: int) -> set[str]:
        """The files in which two commits may differ."""
        (branch, fork), (other_branch, other_fork) = self._branch(one), self._branch(other)
        main_line = self.log.main_line
        first, last = sorted([bisect_right(main_line, fork), bisect_right(main_line, other_fork)])
        return set().union(*map(self.changes, [*branch, *other_branch, *main_line[first:last]]))

    def ever_under(self, folder: str) -> Iterator[str]:
        """Each file that the folder has ever held."""
        return paths.under(folder, self._every_file)

    @cached_property
    def _every_file(self) -> list[str]:
        return sorted(self.log.touched)

    def _branch(self, tip: int) -> tuple[set[int], int]:
        """The first parents of `tip` that are off the main line, and the first that is on it."""
        if tip not in self._branches:
            branch, step = set(), tip
            while step >= 0 and step not in self._main_line:
                branch.add(step)
                step = self.log.first_parent(step)
            self._branches[tip] = branch, step
        return self._branches[tip]

    @cached_property
    def _main_line(self) -> set[int]:
        return set(self.log.main_line)
