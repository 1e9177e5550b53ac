"""Read git's log: every commit that HEAD reaches, and what each changed against its first parent.

Commits are numbered in the order in which they reached HEAD's line of first parents: what a merge brought in comes just
before that merge. New commits therefore only add to the end, and a stored log is extended and not read again.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from doc_check.git.command import Git, fields

# `diff-tree -z` gives a commit's id, and then for each file `:mode mode blob blob status` and the path.
_STATUS, _NEW_MODE = -1, slice(8, 11)
_REGULAR_FILE, _SUBMODULE = "100", "160"


class Removal(NamedTuple):
    commit: int
    parent: int  # the one that still had the file


class _Commit(NamedTuple):
    parents: list[str]
    time: int


@dataclass
class CommitLog:
    """Plain lists by commit number, which load quickly. `Timeline` answers questions from them."""

    ids: list[str] = field(default_factory=list)
    parents: list[tuple[int, ...]] = field(default_factory=list)
    times: list[int] = field(default_factory=list)
    diffs: list[str] = field(default_factory=list)  # as git prints them
    main_line: list[int] = field(default_factory=list)  # HEAD and its first parents, oldest first
    touched: dict[str, list[int]] = field(default_factory=dict)  # the commits that changed each path
    removals: dict[str, Removal] = field(default_factory=dict)  # the last of each path, oldest first
    absent: set[str] = field(default_factory=set)  # removed on some branch, and not added since
    tree: dict[str, str] = field(default_factory=dict)  # HEAD's files, each with its blob, or "" for a symlink
    is_cut_short: bool = False  # a partial clone lacked old trees


def changes(diff: str) -> dict[str, str]:
    """The new blob of each path in a commit's diff: "" where it is deleted, a symlink or a submodule."""
    return {path: _new_blob(about) for about, path in _entries(diff)}


def read_log(git: Git, head: str, known: CommitLog | None) -> CommitLog:
    """`known` is the log of any other commit of this repository. Only what it lacks is asked of git."""
    if known is None or known.is_cut_short:
        known = CommitLog()
    if known.ids[-1:] == [head]:
        return known
    graph = _graph(git, head, known.ids[-1:])
    base = head
    while base in graph and graph[base].parents:
        base = graph[base].parents[0]
    diffs = {}
    if known.ids and base != known.ids[-1]:  # another branch, or rewritten commits: number them all again
        for commit, parents, time in zip(known.ids, known.parents, known.times, strict=True):
            graph[commit] = _Commit([known.ids[parent] for parent in parents], time)
        diffs, known = dict(zip(known.ids, known.diffs, strict=True)), CommitLog()
    order = _in_order_of_arrival(graph, head)
    fresh, is_whole = _diffs(git, {commit: graph[commit] for commit in order if commit not in diffs})
    log = _Extension(known).add(order, graph, diffs | fresh)
    log.is_cut_short = not is_whole
    return log


def _graph(git: Git, head: str, known: list[str]) -> dict[str, _Commit]:
    # The known commit may have been pruned since.
    output = git.run("rev-list", "--timestamp", "--parents", "--ignore-missing", head, "--not", *known, "--")
    if not output:
        git.run("cat-file", "commit", head)  # but HEAD must exist
    graph = {}
    for line in output.decode().splitlines():
        time, commit, *parents = line.split()
        graph[commit] = _Commit(parents, int(time))
    return graph


def _in_order_of_arrival(graph: dict[str, _Commit], head: str) -> list[str]:
    """Each commit after its parents, and all that its first parent reaches before the rest."""
    order, seen, pending = [], set(), [(head, False)]
    while pending:
        commit, has_parents_placed = pending.pop()
        if has_parents_placed:
            order.append(commit)
        elif commit in graph and commit not in seen:
            seen.add(commit)
            pending.append((commit, True))
            pending += [(parent, False) for parent in reversed(graph[commit].parents)]
    return order


def _diffs(git: Git, commits: dict[str, _Commit]) -> tuple[dict[str, str], bool]:
    """Newest first, since a partial clone stops at the first tree that it lacks. No file's content is read."""
    if not commits:
        return {}, True
    pairs = [" ".join([commit, *commits[commit].parents[:1]]) for commit in reversed(commits)]
    options = "--stdin", "-r", "-z", "--root", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"
    output, is_whole = git.run_on_objects("diff-tree", *options, stdin="\n".join([*pairs, ""]).encode())
    diffs: dict[str, list[str]] = defaultdict(list)
    entries = iter(fields(output))
    current: list[str] = []
    for entry in entries:
        if entry[0] == ":":
            current += entry, next(entries, "")
        else:
            current = diffs[entry]
    return {commit: "\0".join(entries) for commit, entries in diffs.items()}, is_whole


def _entries(diff: str) -> "zip[tuple[str, str]]":
    parts = diff.split("\0")
    return zip(parts[::2], parts[1::2], strict=False)


def _new_blob(about: str) -> str:
    return about.split(" ")[3] if about[_NEW_MODE] == _REGULAR_FILE else ""


class _Extension:
    """Builds a longer log, and leaves the shorter one as it is for those who hold it."""

    def __init__(self, known: CommitLog) -> None:
        self._log = CommitLog(
            list(known.ids),
            list(known.parents),
            list(known.times),
            list(known.diffs),
            list(known.main_line),
            dict(known.touched),
            dict(known.removals),
            set(known.absent),
            dict(known.tree),
        )
        self._touched: dict[str, list[int]] = defaultdict(list)
        self._added_on_branch: set[str] = set()  # since the last commit of the main line

    def add(self, order: list[str], graph: dict[str, _Commit], diffs: dict[str, str]) -> CommitLog:
        log, first = self._log, len(self._log.ids)
        log.ids += order
        numbers = {commit: number for number, commit in enumerate(log.ids)}
        for commit in order:
            log.parents.append(tuple(numbers[parent] for parent in graph[commit].parents))
            log.times.append(graph[commit].time)
            log.diffs.append(diffs.get(commit, ""))
        main_line, number = set(), len(log.ids) - 1
        while number >= first:
            main_line.add(number)
            number = log.parents[number][0] if log.parents[number] else -1
        log.main_line += sorted(main_line)
        for number in range(first, len(log.ids)):
            self._note_changes(number)
            if number in main_line:
                self._advance_main_line(number)
        for path, commits in self._touched.items():
            log.touched[path] = log.touched.get(path, []) + commits
        return log

    def _note_changes(self, number: int) -> None:
        log = self._log
        parents = log.parents[number]
        is_merge = len(parents) > 1
        for about, path in _entries(log.diffs[number]):
            self._touched[path].append(number)
            # A merge repeats what its branch did, and the branch's commit tells more.
            if about[_STATUS] == "D" and not (is_merge and path in log.absent):
                self._remove(path, Removal(number, parents[0]))
            elif about[_STATUS] == "A" and not is_merge:
                log.absent.discard(path)
                if about[_NEW_MODE] != _SUBMODULE:
                    self._added_on_branch.add(path)

    def _advance_main_line(self, number: int) -> None:
        log = self._log
        for about, path in _entries(log.diffs[number]):
            if about[_STATUS] == "D" or about[_NEW_MODE] == _SUBMODULE:
                log.tree.pop(path, None)
            else:
                log.tree[path] = _new_blob(about)
                log.absent.discard(path)
        if len(log.parents[number]) > 1:
            # A file that the branch added and the merge left out is in no diff against a first parent.
            for path in sorted(self._added_on_branch):
                if path not in log.tree and path not in log.absent:
                    self._remove(path, Removal(number, log.parents[number][1]))
        self._added_on_branch.clear()

    def _remove(self, path: str, removal: Removal) -> None:
        self._log.absent.add(path)
        self._log.removals.pop(path, None)
        self._log.removals[path] = removal
