"""What git knows of paths that are gone."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.text import decode
from doc_check.git.command import Git, GitError, fields

UNCOMMITTED = ""
_LONGEST_CHAIN = 12
_MOST_VERSIONS = 40
_CERTAIN_SIMILARITY = "-M50%"


class Fate(NamedTuple):
    commit: str  # the one that took the path away, or UNCOMMITTED
    moved_to: str | None  # where its renames end, when that still exists
    was_moved: bool  # by that commit, whatever came of it later

    def __str__(self) -> str:
        when = f"in {self.commit[:7]}" if self.commit else "in the uncommitted change"
        if self.moved_to:
            return f"was renamed to `{self.moved_to}` {when}"
        return f"was moved away {when}" if self.was_moved else f"was deleted {when}"


class History:
    """One git call lists every removal. Renames cost more, so they are read only for the commits that matter."""

    def __init__(self, git: Git | None, files: set[str], deleted: set[str]) -> None:
        """`files` exist today, and `deleted` are in git's index but gone from the disk."""
        self._git = git if git and git.head else None
        self._files = files
        self._deleted = deleted
        self._renames: dict[str, dict[str, str]] = {}
        self.is_cut_short = False  # whether git could not read all of the log

    def held(self, path: str) -> bool:
        """Whether a file or folder of this name was ever removed."""
        return path in self._removals or path in self._removed_under

    def ending_with(self, suffix: str) -> list[str]:
        named = self._by_name.get(paths.name(suffix), [])
        return [path for path in named if path == suffix or path.endswith("/" + suffix)]

    def fates(self, gone: Iterable[str]) -> dict[str, Fate]:
        """What became of each path that the project held. Ask for all at once: git runs once per step of a chain."""
        last_files = {path: self._last_files(path) for path in gone if self.held(path)}
        ends = self._follow({file for files in last_files.values() for file in files})
        return {path: self._fate(path, files, ends) for path, files in last_files.items()}

    def texts_before(self, requests: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
        """The text of each (commit, file) just before that commit, where the file existed then."""
        names = {(commit, path): f"{commit}^:{path}" if commit else f"HEAD:{path}" for commit, path in requests}
        blobs = self._git.blobs(names.values()) if self._git else {}
        return {request: decode(blobs[name]) for request, name in names.items() if name in blobs}

    def versions(self, files: list[str]) -> Iterator[list[bytes | None]]:
        """What the files held at each recent commit that changed the first of them, newest first."""
        if not self._git:
            return
        log = self._git.run(
            "log", f"-{_MOST_VERSIONS}", "--format=%H", "HEAD", "--", f":(literal){files[0]}", ok=(0, 128)
        )
        commits = log.decode().split()
        blobs = self._git.blobs(f"{commit}:{file}" for commit in commits for file in files)
        yield from ([blobs.get(f"{commit}:{file}") for file in files] for commit in commits)

    def _fate(self, path: str, files: list[str], ends: dict[str, str]) -> Fate:
        commit = self._removals[files[0]]
        moved = self._renames[commit].keys() & files
        return Fate(commit, _common_move(path, files, ends), len(moved) * 2 > len(files))

    def _last_files(self, path: str) -> list[str]:
        """The file itself, or those that a folder held when its last one went."""
        if path not in self._removed_under:
            return [path]
        files = self._removed_under[path]
        return [file for file in files if self._removals[file] == self._removals[files[0]]]

    def _follow(self, files: set[str]) -> dict[str, str]:
        """Where each file lives now, for those that renames account for."""
        moving, ends = {file: file for file in files}, {}
        for _ in range(_LONGEST_CHAIN):
            self._read_renames({self._removals[now] for now in moving.values()} - self._renames.keys())
            steps, moving = moving, {}
            for file, now in steps.items():
                commit = self._removals[now]
                if (renamed := self._renames[commit].get(now)) is None:
                    continue
                # A path that was removed again later holds another file, even if it exists today.
                if renamed in self._removals and self._age[self._removals[renamed]] < self._age[commit]:
                    moving[file] = renamed
                elif renamed in self._files:
                    ends[file] = renamed
        return ends

    def _read_renames(self, commits: set[str]) -> None:
        self._renames |= {commit: {} for commit in commits}
        if UNCOMMITTED in commits:
            self._diff_renames("diff-index", "--cached", "HEAD", "--")
        if committed := sorted(commits - {UNCOMMITTED}):
            self._diff_renames("diff-tree", "--stdin", "-r", stdin="\n".join([*committed, ""]).encode())

    def _diff_renames(self, command: str, *args: str, stdin: bytes = b"") -> None:
        if not self._git:
            return
        options = "-z", "--raw", "--no-abbrev", "--diff-filter=R", "-l2000"
        try:
            output = self._git.run(command, _CERTAIN_SIMILARITY, *options, *args, stdin=stdin)
        except GitError as error:
            # A partial clone lacks old content. Renames that changed nothing need none.
            output = self._git.run(command, "-M100%", *options, *args, stdin=stdin) + error.output.rpartition(b"\0:")[0]
        commit, entries = UNCOMMITTED, iter(fields(output))
        for entry in entries:
            if not entry.startswith(":"):
                commit = entry
                continue
            old, new = next(entries, ""), next(entries, "")
            # Git pairs any two empty files, which proves nothing unless the name was kept.
            if new and (entry.split()[2] not in _EMPTY_BLOBS or paths.name(old) == paths.name(new)):
                self._renames[commit][old] = new

    @cached_property
    def _removals(self) -> dict[str, str]:
        """The last commit that removed each file, newest first."""
        removals = dict.fromkeys(sorted(self._deleted), UNCOMMITTED)
        if not self._git:
            return removals
        options = "-z", "--name-only", "--no-renames", "--diff-filter=D"
        removals |= dict.fromkeys(fields(self._git.run("diff-index", "--cached", *options, "HEAD", "--")), UNCOMMITTED)
        try:
            output = self._git.run("log", "--topo-order", "--format=/%H", *options, "HEAD", "--")
        except GitError as error:  # a clone without old trees: use what could be read
            output, self.is_cut_short = error.output, True
        commit = UNCOMMITTED
        for entry in os.fsdecode(output).replace("\0\n", "\0").split("\0")[:-1]:
            if entry.startswith("/"):
                commit = entry[1:]
            else:
                removals.setdefault(entry, commit)
        return removals

    @cached_property
    def _age(self) -> dict[str, int]:
        return {commit: age for age, commit in enumerate(dict.fromkeys(self._removals.values()))}

    @cached_property
    def _removed_under(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for file in self._removals:
            folder = file
            while folder := paths.parent(folder):
                index[folder].append(file)
        return dict(index)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._removals | self._removed_under:
            index[paths.name(path)].append(path)
        return index


_EMPTY_BLOBS = {
    "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391",
    "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813",
}


def _common_move(path: str, files: list[str], ends: dict[str, str]) -> str | None:
    """Where `path` went: most of its files must survive, and all that do must agree."""
    moves = [(file[len(path) :], ends[file]) for file in files if file in ends]
    places = {end.removesuffix(tail) if end.endswith(tail) else None for tail, end in moves}
    return places.pop() if len(places) == 1 and len(moves) * 2 > len(files) else None
