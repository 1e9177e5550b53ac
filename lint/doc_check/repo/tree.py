"""The project's files, as they are on disk or as an overlay would leave them."""

import stat
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from doc_check.core import paths
from doc_check.core.errors import UnreadableError
from doc_check.core.globs import Globs
from doc_check.core.text import decode
from doc_check.history.fates import History
from doc_check.repo.disk import Disk
from doc_check.repo.listing import Listing, ask_git, parse_listing, walk_disk
from doc_check.repo.location import Location

Overlay = Mapping[str, bytes | None]
_OF_THE_LISTING = ("folders", "kinds_of_file", "extensions", "_by_folded_path", "_by_name")


class Repo:
    """A snapshot: make a new one after files change. `overlay` gives new content by real path; None deletes."""

    def __init__(self, location: Location, overlay: Overlay | None = None) -> None:
        self.location = location
        self.git = location.git
        self.overlay = overlay or {}
        self.disk = Disk(location)
        self._ignore_files: dict[str, Globs] = {}
        # What higher layers work out from the files that are not Markdown. It outlives an edit to Markdown alone.
        self.about_code: dict[str, Any] = {}

    def with_changes(self, changes: Overlay) -> "Repo":
        """This snapshot with more overlay. What git said of it is not asked again."""
        changed = Repo(self.location, {**self.overlay, **changes})
        changed.listing = _overlaid(self.listing, changes)
        changed.disk = self.disk
        if changed.files == self.files:
            vars(changed).update({name: vars(self)[name] for name in _OF_THE_LISTING if name in vars(self)})
            changed.history = self.history
            changed.about_code = self.about_code if all(map(paths.is_markdown, changes)) else {}
        if not any(path.endswith(".gitignore") for path in changes):
            changed._ignore_files = self._ignore_files
        return changed

    @cached_property
    def git_listing(self) -> bytes:
        return ask_git(self.git) if self.git else b""

    @cached_property
    def listing(self) -> Listing:
        found = parse_listing(self.git_listing) if self.git else walk_disk(self.location.root, self.ignored)
        return _overlaid(found, self.overlay)

    @property
    def files(self) -> set[str]:
        """Tracked files, and new ones that git does not ignore."""
        return self.listing.files

    @cached_property
    def folders(self) -> set[str]:
        folders = {""} | self.listing.foreign
        for folder in {paths.parent(path) for path in self.files | self.listing.foreign}:
            while folder not in folders:
                folders.add(folder)
                folder = paths.parent(folder)
        return folders

    @cached_property
    def kinds_of_file(self) -> set[tuple[str, str]]:
        """Each folder, with each extension found directly in it."""
        return {(paths.parent(path), paths.extension(path)) for path in self.files}

    @cached_property
    def extensions(self) -> set[str]:
        return {extension for _, extension in self.kinds_of_file if extension}

    @cached_property
    def history(self) -> History:
        return History(self.git, self.files, self.listing.deleted)

    def real(self, path: str) -> str | None:
        """The path with symlinks followed, or None when they lead outside the project."""
        return path if path in self.overlay else self.disk.real(path)

    def find(self, path: str) -> str | None:
        """The real path of the file or folder so named. Letter case counts on every system; Unicode form does not."""
        if path in self.listing.sparse:
            return path
        if path not in self.files and path not in self.folders and (listed := self.in_other_case(path)):
            if _composed(listed) != _composed(path):
                return None
            path = listed
        real = self.real(path)
        if real is None or not (real in self.folders or self._mode(real) in (stat.S_IFREG, stat.S_IFDIR)):
            return None
        return real

    def is_file(self, path: str) -> bool:
        real = self.find(path)
        return real is not None and self._mode(real) == stat.S_IFREG

    def is_folder(self, path: str) -> bool:
        real = self.find(path)
        return real is not None and (real in self.folders or self._mode(real) == stat.S_IFDIR)

    def has_entry(self, path: str) -> bool:
        """Whether anything at all has this name, be it a FIFO or a symlink to nothing."""
        real = self.real(path)
        if real != path:
            return self.real(paths.parent(path)) is not None and (
                real is None or self._mode(real) != 0 or path in self.files
            )
        return self._mode(path) != 0 and (path in self.files or not self.in_other_case(path))

    def is_foreign(self, path: str) -> bool:
        """Whether the path lies in a submodule or behind a symlink that leaves the project: nothing is known there."""
        return self.real(path) is None or not self.listing.foreign.isdisjoint(paths.lineage(paths.parent(path)))

    def in_other_case(self, path: str) -> str | None:
        return self._by_folded_path.get(_composed(path).lower())

    def ending_with(self, suffix: str) -> list[str]:
        """The files and folders whose path ends with these whole names."""
        suffix = _composed(f"/{suffix}")
        named = self._by_name.get(paths.name(suffix), [])
        return named if suffix.count("/") == 1 else [path for path in named if _composed(f"/{path}").endswith(suffix)]

    def read(self, path: str) -> bytes:
        real = self.real(path)
        if real is None:
            raise UnreadableError(path, "it is a symlink to outside the project")
        if real != path and not self._mode(real) and path in self.files:
            raise UnreadableError(path, "it is a symlink to nothing")
        if real not in self.overlay:
            return self.disk.read(real)
        if (data := self.overlay[real]) is None:
            raise UnreadableError(path, "no such file")
        return data

    def read_if_present(self, path: str) -> bytes | None:
        real = self.real(path)
        return self.read(path) if real is None or self._mode(real) else None

    def text(self, path: str) -> str | None:
        """The decoded text of a file that serves as evidence, or None when it cannot be had."""
        try:
            return decode(self.read(path))
        except UnreadableError:
            return None

    def walk(self, folder: str) -> Iterator[str]:
        """Every file under a folder, ignored ones too, following symlinks as the agent does."""
        yield from (path for path, data in self.overlay.items() if data is not None and paths.is_within(path, folder))
        pending, entered = [folder], set()
        while pending:
            path = pending.pop()
            real = self.real(path)
            if real is None or real in entered or path in self.overlay:
                continue
            if self.disk.mode(real) == stat.S_IFDIR:
                entered.add(real)
                pending += [paths.child(path, name) for name in self.disk.names(real) if name != ".git"]
            elif self.disk.mode(real):
                yield path

    def ignored(self, path: str) -> bool:
        """Whether the project's own `.gitignore` files cover the path. End a folder's path with `/`."""
        for folder in paths.lineage(paths.parent(path.rstrip("/"))):
            if folder not in self._ignore_files:
                lines = (self.text(paths.child(folder, ".gitignore")) or "").split("\n")
                self._ignore_files[folder] = Globs(line for line in lines if line and line[0] != "#")
            verdict = self._ignore_files[folder].verdict(path[len(folder) :].lstrip("/"))
            if verdict is not None:
                return verdict
        return False

    def _mode(self, real: str) -> int:
        if real in self.overlay:
            return 0 if self.overlay[real] is None else stat.S_IFREG
        return self.disk.mode(real)

    @cached_property
    def _by_folded_path(self) -> dict[str, str]:
        return {_composed(path).lower(): path for path in sorted(self.files | self.folders)}

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in sorted(self.files | self.folders):
            index[_composed(paths.name(path))].append(path)
        return index


def _overlaid(listing: Listing, overlay: Overlay) -> Listing:
    if not overlay:
        return listing
    deleted = {path for path, data in overlay.items() if data is None}
    return listing._replace(files=(listing.files | overlay.keys()) - deleted)


def _composed(path: str) -> str:
    return unicodedata.normalize("NFC", path)
