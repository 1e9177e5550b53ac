"""What became of paths that are gone."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.kinds import RecordKind, classify, is_mounted
from doc_check.core.store import Key, StoreTable
from doc_check.history.past import UNCOMMITTED, Past, when
from doc_check.history.renames import Renames, committed_renames, uncommitted_renames

LONGEST_CHAIN = 12  # renames of one file; each further one costs a call to git
_RETIRED_EXTENSIONS = {"bak", "backup", "old", "orig", "deprecated", "disabled", "unused", "off", "archived", "removed"}
_RETIRED_FOLDERS = {"disabled", "unused", "trash", "attic", "retired", "stale"}
_RENAMES = StoreTable[tuple[Key, tuple[str, str]], Renames]("renames", revive=lambda row: Renames(*row))


class Removal(NamedTuple):
    commit: int
    parent: int  # the one that still had the file


class Fate(NamedTuple):
    commit: str  # the one that took the path away, or UNCOMMITTED
    moved_to: str | None  # where its renames end, when that still exists
    was_moved: bool  # by that commit, whatever came of it later
    successor: str | None = None  # the same as `moved_to`, if a fix may write that in the old path's place
    is_known: bool = True  # whether this clone has the old content that tells a rename from a deletion

    def __str__(self) -> str:
        if self.moved_to:
            return f"was renamed to `{self.moved_to}` {when(self.commit)}"
        if self.was_moved:
            return f"was moved away {when(self.commit)}"
        if not self.is_known:
            return f"was deleted or renamed {when(self.commit)}; this clone lacks the old files that would tell which"
        return f"was deleted {when(self.commit)}"


def is_safe_successor(old: str, new: str) -> bool:
    """Whether the move kept the file in use. One that was switched off or archived is no stand-in for what it was."""
    if _retirement_marks(new) - _retirement_marks(old):
        return False
    return _record_kind(new) is not RecordKind.SHELVED or _record_kind(old) is not None


def _record_kind(path: str) -> RecordKind | None:
    if not paths.extension(path):
        path += "/"  # so that a folder's own name counts
    return classify(path).record


def _retirement_marks(path: str) -> set[str]:
    marks = set()
    if path.endswith("~"):
        marks.add("~")
    for name in path.lower().split("/"):
        marks |= _RETIRED_EXTENSIONS.intersection(name.split(".")[1:])
        marks |= _RETIRED_FOLDERS & {name.strip("._")}
    return marks


class Fates:
    """The log lists every removal. Renames cost more, so they are read only for the commits that matter."""

    def __init__(self, past: Past) -> None:
        self._past = past
        self._renames: dict[Removal, Renames] = {}
        self._known: dict[str, Fate] = {}

    def held(self, path: str) -> bool:
        return path in self._removals or path in self._removed_under

    def ending_with(self, suffix: str) -> list[str]:
        named = self._by_name.get(paths.name(suffix), [])
        return [path for path in named if path == suffix or path.endswith("/" + suffix)]

    def removed_under(self, folder: str) -> dict[str, str]:
        return {file: self._commit(self._removals[file]) for file in self._removed_under.get(folder, [])}

    def last_with(self, path: str) -> str | None:
        if not self.held(path) or not self._past.git:
            return None
        return self._past.timeline.log.ids[self._removals[self._last_files(path)[0]].parent]

    def of(self, gone: Iterable[str]) -> dict[str, Fate]:
        gone = list(filter(self.held, gone))
        last_files = {path: self._last_files(path) for path in gone if path not in self._known}
        ends = self._follow(set().union(*last_files.values()))
        for path, files in last_files.items():
            self._known[path] = self._fate(path, files, ends)
        return {path: self._known[path] for path in gone}

    def _fate(self, path: str, files: list[str], ends: dict[str, str]) -> Fate:
        removal = self._removals[files[0]]
        moved = self._renames[removal].new_paths.keys() & files
        place = _common_move(path, files, ends)
        successor = None
        if place and is_safe_successor(path, place):
            successor = place
        was_moved = _is_most(len(moved), len(files))
        return Fate(self._commit(removal), place, was_moved, successor, self._renames[removal].is_whole)

    def _commit(self, removal: Removal) -> str:
        if removal == self._uncommitted:
            return UNCOMMITTED
        return self._past.timeline.log.ids[removal.commit]

    def _last_files(self, path: str) -> list[str]:
        """The file itself, or those that a folder held when its last one went."""
        if path not in self._removed_under:
            return [path]
        files = self._removed_under[path]
        return [file for file in files if self._removals[file] == self._removals[files[0]]]

    def _follow(self, files: set[str]) -> dict[str, str]:
        """Where each file lives now, for those that renames account for."""
        moving, ends = {file: file for file in files}, {}
        for _ in range(LONGEST_CHAIN):
            if not moving:
                break
            self._read_renames({self._removals[now] for now in moving.values()} - self._renames.keys())
            steps, moving = moving, {}
            for file, now in steps.items():
                removal = self._removals[now]
                if (renamed := self._renames[removal].new_paths.get(now)) is None:
                    continue
                # A path that was removed again later holds another file, even if it exists today.
                if renamed in self._removals and self._removals[renamed].commit > removal.commit:
                    moving[file] = renamed
                elif renamed in self._past.work_tree.files:
                    ends[file] = renamed
        return ends

    def _read_renames(self, removals: set[Removal]) -> None:
        if self._uncommitted in removals:
            self._renames[self._uncommitted] = Renames(self._renames_in_work_tree())
        past, ids = self._past, self._past.timeline.log.ids
        unread = {}
        for removal in sorted(removals - {self._uncommitted}):
            change = ids[removal.commit], ids[removal.parent]
            if known := past.store.get(_RENAMES, (past.extent, change)):
                self._renames[removal] = known
            else:
                unread[change] = removal
        if past.git and unread:
            for change, renames in committed_renames(past.git, list(unread)).items():
                past.store.put(_RENAMES, (past.extent, change), renames)
                self._renames[unread[change]] = renames

    def _renames_in_work_tree(self) -> dict[str, str]:
        git, work_tree, tree = self._past.git, self._past.work_tree, self._past.timeline.log.tree
        added = {}
        for path in work_tree.files - tree.keys():
            if not is_mounted(path) and (data := work_tree.content(path)) is not None:
                added[path] = data
        if not git or not added:
            return {}
        gone = tree.keys() - work_tree.files
        contents = git.contents(tree[path] for path in gone)
        deleted = {}
        for path in gone:
            if (data := contents.get(tree[path])) is not None:
                deleted[path] = data
        return uncommitted_renames(deleted, added)

    @cached_property
    def _uncommitted(self) -> Removal:
        head = self._past.timeline.head
        return Removal(head + 1, head)

    @cached_property
    def _removals(self) -> dict[str, Removal]:
        """The last removal of each file, newest first."""
        log, work_tree = self._past.timeline.log, self._past.work_tree
        gone = (log.tree.keys() | work_tree.deleted) - work_tree.files
        removals = dict.fromkeys(sorted(gone), self._uncommitted)
        for path in reversed(log.removals):
            removals.setdefault(path, Removal(*log.removals[path]))
        return removals

    @cached_property
    def _removed_under(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for file in self._removals:
            folder = file
            while folder := folder.rpartition("/")[0]:
                index[folder].append(file)
        return dict(index)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in self._removals | self._removed_under:
            index[paths.name(path)].append(path)
        return index


def _common_move(path: str, files: list[str], ends: dict[str, str]) -> str | None:
    """Where `path` went: most of its files must survive, and all that do must agree."""
    survivors = [file for file in files if file in ends]
    places = set()
    for file in survivors:
        below = file.removeprefix(path)
        if not ends[file].endswith(below):
            return None
        places.add(ends[file].removesuffix(below))
    if len(places) == 1 and _is_most(len(survivors), len(files)):
        return places.pop()
    return None


def _is_most(part: int, whole: int) -> bool:
    return part * 2 > whole
