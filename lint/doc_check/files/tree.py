"""The project's files, as they are on disk or as an overlay would leave them."""

import os
import re
import stat
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from doc_check.core import paths
from doc_check.core.errors import UnreadableError
from doc_check.core.git import blob_id, blob_ids
from doc_check.core.globs import Globs
from doc_check.core.kinds import MEMORY_MOUNT
from doc_check.core.limits import check_size
from doc_check.core.store import Store, StoreTable, digest
from doc_check.core.text import decode
from doc_check.files.code_state import CodeState, content_stamp
from doc_check.files.disk import Disk, composed
from doc_check.files.listing import Listing, ask_git, parse_listing, walk_disk
from doc_check.files.location import Location
from doc_check.files.subjects import Subjects
from doc_check.history.service import History

_Answer = TypeVar("_Answer")
Overlay = Mapping[str, bytes | None]
_IgnoreFile = tuple[str, Globs, dict[str, bool | None]]  # its folder, its globs, and their verdicts so far

# Importing pathspec and compiling the globs would take a tenth of a run after an edit.
_VERDICTS = StoreTable[bytes, dict[str, bool | None]]("ignored paths", revision=len)


class Repo:
    """A snapshot: make a new one after files change. `overlay` gives new content by real path; None deletes."""

    def __init__(self, location: Location, overlay: Overlay | None = None, store: Store | None = None) -> None:
        """Snapshots that share a store do not repeat each other's work."""
        self.location = location
        self.git = location.git
        self.overlay = overlay or {}
        self.store = store or Store()
        self.disk = Disk(location, self._link_target)
        self._ignore_files: dict[str, list[_IgnoreFile]] = {}  # by folder, those that apply in it, the nearest first
        self._deleted = {path for path, data in self.overlay.items() if data is None}
        self._thinned_folders = paths.lineages(self._deleted)
        self._found: dict[str, str | None] = {}
        self.subjects = Subjects()

    def with_changes(self, changes: Overlay) -> "Repo":
        """This snapshot with more overlay. What git said of it is not asked again."""
        changed = Repo(self.location, {**self.overlay, **changes}, self.store)
        changed.listing = self.listing.overlaid(changes)
        changed.disk = self.disk
        if not any(path.endswith(".gitignore") for path in changes):
            changed._ignore_files = self._ignore_files
        return changed

    @cached_property
    def git_listing(self) -> bytes:
        return ask_git(self.git) if self.git else b""

    @cached_property
    def listing(self) -> Listing:
        if self.git:
            found = parse_listing(self.git_listing, self.location.root)
        else:
            found = walk_disk(self.location.root, self.ignored)
        if memory := self.location.memory:
            for path in walk_disk(memory, lambda _: False).files:
                found.files.add(paths.child(MEMORY_MOUNT, path))
                found.unwatched.add(paths.child(MEMORY_MOUNT, path))
        return found.overlaid(self.overlay)

    @property
    def files(self) -> set[str]:
        """Tracked files, and new ones that git does not ignore."""
        return self.listing.files

    @property
    def deleted(self) -> set[str]:
        return self.listing.deleted

    @property
    def folders(self) -> set[str]:
        return self.listing.folders

    @cached_property
    def kinds_of_file(self) -> set[tuple[str, str]]:
        """Each folder, with each extension found directly in it."""
        return {(paths.parent(path), paths.extension(path)) for path in self.files}

    @cached_property
    def history(self) -> History:
        return History(self.git, self, self.store)

    @cached_property
    def code_state(self) -> CodeState:
        stamps = {}
        for path in self.files:
            if paths.is_markdown(path):
                continue
            if (data := self.overlay.get(path)) is None:
                stamps[path] = self.disk.stamp(path)
            else:
                stamps[path] = content_stamp(data)
        return CodeState(self.store, stamps)

    def once(self, key: Hashable, work_out: Callable[[], _Answer]) -> _Answer:
        """An answer about this snapshot that several documents share."""
        return self.subjects.once(key, work_out)

    def real(self, path: str) -> str | None:
        """The path with symlinks followed, or None when they lead outside the project."""
        if path in self.overlay:
            return path
        real = self.disk.real(path)
        if real != path and not self._deleted.isdisjoint(paths.lineage(path)):
            return path
        return real

    def find(self, path: str) -> str | None:
        """The real path of the file or folder so named. Letter case counts on every system; Unicode form does not."""
        if path not in self._found:
            self._found[path] = self._find(path)
        return self._found[path]

    def is_file(self, path: str) -> bool:
        real = self.find(path)
        return real is not None and self._mode(real) == stat.S_IFREG

    def is_folder(self, path: str) -> bool:
        real = self.find(path)
        return real is not None and (real in self.folders or self._mode(real) == stat.S_IFDIR)

    def has_entry(self, path: str) -> bool:
        """Whether anything at all has this name, be it a FIFO or a symlink to nothing."""
        real = self.real(path)
        if real == path:
            return self._mode(path) != 0 and self._is_spelled_so(path)
        if self.real(paths.parent(path)) is None:
            return False
        return real is None or self._mode(real) != 0 or path in self.files

    def is_foreign(self, path: str) -> bool:
        """Whether the path lies in a submodule or behind a symlink that leaves the project: nothing is known there."""
        return self.real(path) is None or not self.listing.foreign.isdisjoint(paths.lineage(paths.parent(path)))

    def in_other_case(self, path: str) -> str | None:
        return self.listing.by_lower_case.get(composed(path).lower())

    def ending_with(self, suffix: str) -> list[str]:
        """The files and folders whose path ends with these whole names."""
        suffix = composed(f"/{suffix}")
        named = self.listing.by_name.get(paths.name(suffix), [])
        if suffix.count("/") == 1:
            return named
        return [path for path in named if composed(f"/{path}").endswith(suffix)]

    def read(self, path: str) -> bytes:
        real = self.real(path)
        if real is None:
            raise UnreadableError(path, "it is a symlink to outside the project")
        self.subjects.note(real)
        if real != path and not self._mode(real) and self.disk.mode(path):
            raise UnreadableError(path, "it is a symlink to nothing")
        if real not in self.overlay:
            return self.disk.read(real)
        if (data := self.overlay[real]) is None:
            raise UnreadableError(path, "no such file")
        check_size(path, len(data))
        return data

    def content(self, path: str) -> bytes | None:
        """The bytes that are the file's own: None for a symlink, and for a file that cannot be read."""
        with suppress(UnreadableError):
            if self.real(path) == path:
                return self.read(path)
        return None

    def read_if_present(self, path: str) -> bytes | None:
        real = self.real(path)
        if real is not None and real not in self.overlay:
            self.disk.look_again(real)
        if real is not None and not self._mode(real):
            return None
        return self.read(path)

    def text(self, path: str) -> str | None:
        """The decoded text of a file that serves as evidence, or None when it cannot be had."""
        try:
            return decode(self.read(path))
        except UnreadableError:
            return None

    def walk(self, folder: str) -> Iterator[str]:
        """Every file under a folder, ignored ones too, following symlinks as the agent does."""
        for path, data in self.overlay.items():
            if data is not None and paths.is_within(path, folder):
                yield path
        pending, entered = [folder], set()
        while pending:
            path = pending.pop()
            real = self.real(path)
            if real is None or real in entered or path in self.overlay:
                continue
            if self.disk.mode(real) == stat.S_IFDIR:
                entered.add(real)
                for name in self.disk.names(real):
                    if name != ".git":
                        pending.append(paths.child(path, name))
            elif self.disk.mode(real):
                yield path

    def ignored(self, path: str) -> bool:
        """Whether the project's own `.gitignore` files cover the path. End a folder's path with `/`."""
        if paths.is_within(path, MEMORY_MOUNT):
            return False
        for folder, globs, verdicts in self._ignore_files_over(paths.parent(path.rstrip("/"))):
            below = path[len(folder) :].lstrip("/")
            if below not in verdicts:
                verdicts[below] = globs.verdict(below)
            if (verdict := verdicts[below]) is not None:
                return verdict
        return False

    def kept_out_of_git(self, files: Iterable[str]) -> list[str]:
        """Those that any ignore file covers, the user's own included. With no git, the project's files decide."""
        if not self.git:
            return list(filter(self.ignored, files))
        # Git refuses to judge a path behind a symlink or in a submodule, and would never add one.
        files, places = list(files), {}
        for path in files:
            folder = self.real(paths.parent(path))
            if folder is not None and self.listing.foreign.isdisjoint(paths.lineage(folder)):
                places[path] = paths.child(folder, paths.name(path))
        ignored = set(self.git.ignored(list(places.values())))
        taken = {path for path in places if places[path] not in ignored}
        return [path for path in files if path not in taken]

    def filtered(self, files: Iterable[str]) -> set[str]:
        """Those that git passes through a filter, which may encrypt them. They need not exist."""
        if not self.git:
            return set()
        return set(self.git.filters(sorted(files)))

    def private(self, files: Iterable[str]) -> set[str]:
        """Those whose present content git does not track in the clear, so that no file for committing may quote it.

        That is all but the files that are staged or committed as they are, under no filter such as git-crypt's.
        With no git, it is those that the project's ignore files cover.
        """
        reals = {path: self.real(path) for path in files}
        public = {real for real in reals.values() if real is not None}
        if self.git:
            staged = self.once("staged blobs", self.git.staged_files)
            public &= staged.keys()
            for real in list(public):
                data = self.content(real)
                if data is None or staged[real] not in blob_ids(data, like=staged[real]):
                    public.remove(real)
            public -= self.filtered(public)
        else:
            public -= set(self.kept_out_of_git(public))
        return {path for path, real in reals.items() if real not in public}

    def _ignore_files_over(self, folder: str) -> list[_IgnoreFile]:
        if folder not in self._ignore_files:
            found: list[_IgnoreFile] = []
            for above in reversed(paths.lineage(folder)):
                if above not in self._ignore_files and (text := self.text(paths.child(above, ".gitignore"))):
                    globs = Globs(re.findall(r"(?m)^[^#\n].*", text))
                    found = [(above, globs, self.store.one(_VERDICTS, digest(text), dict)), *found]
                found = self._ignore_files.setdefault(above, found)
        return self._ignore_files[folder]

    def _find(self, path: str) -> str | None:
        if path in self.listing.sparse:
            return path
        if path not in self.files and path not in self.folders and (listed := self.in_other_case(path)):
            if composed(listed) != composed(path):
                return None
            path = listed
        real = self.real(path)
        if real is None or not (real in self.folders or self._mode(real) in (stat.S_IFREG, stat.S_IFDIR)):
            return None
        if not self._is_spelled_so(real):
            return None
        return real

    def _mode(self, real: str) -> int:
        if real in self._deleted:
            return 0
        if real in self.overlay:
            return stat.S_IFREG
        # A folder goes with its last file, and what lies behind a symlink goes with that.
        if self._deleted and real not in self.folders and real not in self.files:
            is_behind_deleted = not self._deleted.isdisjoint(paths.lineage(real))
            if is_behind_deleted or real in self._thinned_folders:
                return 0
        return self.disk.mode(real)

    def _is_spelled_so(self, real: str) -> bool:
        """Whether each name in the path is exact, so that the answer is Linux's on any system."""
        while real not in self.files and real not in self.folders and real != MEMORY_MOUNT:
            if not self.disk.is_spelled_so(real):
                return False
            real = paths.parent(real)
        return True

    def _link_target(self, path: str) -> str | None:
        """With `core.symlinks=false`, a symlink is a file that holds its target."""
        if self.git and (blob := self.listing.links.get(path)):
            data = self.disk.read(path)
            if blob_id(data, like=blob) == blob:
                return os.fsdecode(data)
        return None
