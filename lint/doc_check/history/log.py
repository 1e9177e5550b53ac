"""Read git's log: every commit that HEAD reaches, and what each changed against its first parent.

Commits are numbered in the order in which they reached HEAD's line of first parents: what a merge brought in comes just
before that merge. New commits therefore only add to the end, and a stored log is extended and not read again.
"""

from collections import defaultdict
from typing import Any

from doc_check.core.git import Git
from doc_check.history.diffs import Diffs, entries, is_submodule, new_blob

_Graph = dict[str, tuple[list[str], int]]  # the parents and the time of each commit


class CommitLog:
    """Plain JSON by commit number, which loads quickly. `Timeline` answers questions from it."""

    def __init__(self, row: dict[str, Any]) -> None:
        """`row` is the attributes of another log, which stays as it is, or is empty."""
        self.ids: list[str] = list(row.get("ids", ()))
        self.parents: list[list[int]] = list(row.get("parents", ()))
        self.times: list[int] = list(row.get("times", ()))
        self.main_line: list[int] = list(row.get("main_line", ()))  # HEAD and its first parents, oldest first
        self.touched: dict[str, list[int]] = dict(row.get("touched", ()))  # the commits that changed each path
        # The last of each path, oldest first: the commit, and the parent that still had the file.
        self.removals: dict[str, list[int]] = dict(row.get("removals", ()))
        self.absent: dict[str, None] = dict(row.get("absent", ()))  # removed on some branch, and not added since
        self.tree: dict[str, str] = dict(row.get("tree", ()))  # HEAD's files, each with its blob, or "" for a symlink
        self.is_cut_short: bool = row.get("is_cut_short", False)  # a partial clone lacked old trees

    def change(self, number: int) -> str:
        """The commit and its first parent, as `Diffs` takes them."""
        if self.parents[number]:
            return f"{self.ids[number]} {self.ids[self.parents[number][0]]}"
        return self.ids[number]

    def first_parent(self, number: int) -> int:
        """Or -1."""
        if self.parents[number]:
            return self.parents[number][0]
        return -1

    def extend(self, graph: _Graph, head: str, diffs: Diffs) -> None:
        first = len(self.ids)
        self.ids += _in_order_of_arrival(graph, head)
        numbers = {commit: number for number, commit in enumerate(self.ids)}
        for commit in self.ids[first:]:
            parents, time = graph[commit]
            self.parents.append([numbers[parent] for parent in parents])
            self.times.append(time)
        main_line, number = set(), len(self.ids) - 1
        while number >= first:
            main_line.add(number)
            number = self.first_parent(number)
        self.main_line += sorted(main_line)

        touched = defaultdict(list)
        added_on_branch: set[str] = set()  # since the last commit of the main line
        changes = [self.change(number) for number in range(first, len(self.ids))]
        for number, diff in enumerate(diffs.of(changes), first):
            self.is_cut_short |= diff is None
            for about, path in entries(diff):
                touched[path].append(number)
                if about[-1] in "AD":
                    self._note_arrival_or_removal(number, about, path, added_on_branch)
            if number in main_line:
                self._advance_main_line(number, diff, added_on_branch)
        for path, commits in touched.items():
            self.touched[path] = self.touched.get(path, []) + commits

    def _note_arrival_or_removal(self, number: int, about: str, path: str, added_on_branch: set[str]) -> None:
        is_merge = len(self.parents[number]) > 1
        # A merge repeats what its branch did, and the branch's commit tells more.
        if about.endswith("D") and not (is_merge and path in self.absent):
            self._remove(path, number, self.parents[number][0])
        elif about.endswith("A") and not is_merge:
            self.absent.pop(path, None)
            if not is_submodule(about):
                added_on_branch.add(path)

    def _advance_main_line(self, number: int, diff: str | None, added_on_branch: set[str]) -> None:
        for about, path in entries(diff):
            if about.endswith("D") or is_submodule(about):
                self.tree.pop(path, None)
            else:
                self.tree[path] = new_blob(about)
                self.absent.pop(path, None)
        if len(self.parents[number]) > 1:
            # A file that the branch added and the merge left out is in no diff against a first parent.
            for path in sorted(added_on_branch):
                if path not in self.tree and path not in self.absent:
                    self._remove(path, number, self.parents[number][1])
        added_on_branch.clear()

    def _remove(self, path: str, commit: int, parent: int) -> None:
        self.absent[path] = None
        self.removals.pop(path, None)
        self.removals[path] = [commit, parent]


def read_log(git: Git, head: str, known: CommitLog | None, diffs: Diffs) -> CommitLog:
    """`known` is the log of any other commit of this repository. Only what it lacks is asked of git."""
    if known and known.ids[-1:] == [head]:
        return known
    log = CommitLog({})
    if known and not known.is_cut_short:
        log = CommitLog(vars(known))
    graph = _graph(git, head, log.ids[-1:])
    base = head
    while base in graph and graph[base][0]:
        base = graph[base][0][0]
    if log.ids and base != log.ids[-1]:  # another branch, or rewritten commits: number them all again
        for commit, parents, time in zip(log.ids, log.parents, log.times, strict=True):
            graph[commit] = [log.ids[parent] for parent in parents], time
        log = CommitLog({})
    log.extend(graph, head, diffs)
    if log.is_cut_short:  # the diffs that there are do not add up to HEAD's tree
        log.tree = git.regular_files(head)
    return log


def _graph(git: Git, head: str, known: list[str]) -> _Graph:
    # The known commit may have been pruned since.
    output = git.run("rev-list", "--timestamp", "--parents", "--ignore-missing", head, "--not", *known, "--")
    if not output:
        git.run("cat-file", "commit", head)  # but HEAD must exist
    graph = {}
    for line in output.decode().splitlines():
        time, commit, *parents = line.split()
        graph[commit] = parents, int(time)
    return graph


def _in_order_of_arrival(graph: _Graph, head: str) -> list[str]:
    """Each commit after its parents, and all that its first parent reaches before the rest."""
    order, seen, pending = [], set(), [(head, False)]
    while pending:
        commit, has_parents_placed = pending.pop()
        if has_parents_placed:
            order.append(commit)
        elif commit in graph and commit not in seen:
            seen.add(commit)
            pending.append((commit, True))
            for parent in reversed(graph[commit][0]):
                pending.append((parent, False))
    return order
