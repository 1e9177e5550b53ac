"""The questions that a run asks of the file system."""

import os
import stat
import time
import unicodedata
from collections.abc import Callable, Container, Set
from contextlib import suppress

from doc_check.core import limits, paths
from doc_check.core.errors import UnreadableError
from doc_check.files.location import Location
from doc_check.files.stamps import ABSENT, stamp_of

_LONGEST_LINK = 1024  # bytes; a larger file is no symlink's stand-in, so git need not be asked
_NOTHING = 0, 0, ABSENT
_SHAPES = {0: "absent", stat.S_IFREG: "file", stat.S_IFDIR: "folder"}


def composed(path: str) -> str:
    """File systems differ in which Unicode form they keep, so names are compared in one."""
    return unicodedata.normalize("NFC", path)


class Disk:
    """Takes project paths, and answers nothing about what lies outside the project."""

    def __init__(self, location: Location, link_target: Callable[[str], str | None]) -> None:
        """`link_target` knows the symlinks that git checked out as plain files, as it does on Windows."""
        self._location = location
        self._link_target = link_target
        self._real: dict[str, str | None] = {"": ""}
        self._spellings: dict[str, set[str]] = {}
        self._statuses: dict[str, tuple[int, int, int]] = {}  # the type, size and stamp that each path first had
        self._listings: dict[str, str] = {}  # of the folders whose names were asked for
        self._started = time.time_ns()
        self.changed: set[str] = set()  # the files that two looks found different, which the writer must not touch
        self._first_look: dict[str, int | None] = {}

    @property
    def touched(self) -> Set[str]:
        """Every path that an answer depended on."""
        return self._statuses.keys()

    def real(self, path: str) -> str | None:
        """The path with symlinks followed, or None when they lead outside."""
        if path not in self._real:
            self._real[path] = None
            folder, _, name = path.rpartition("/")
            if path.count("/") > limits.PATH_DEPTH or "\0" in name:
                return None
            if (above := self.real(folder)) is not None:
                self._real[path] = direct = paths.child(above, name)  # where a loop of links ends
                self._real[path] = self._follow(direct)
        return self._real[path]

    def mode(self, real: str) -> int:
        """The file type of a real path, as `stat` gives it, or 0 when there is nothing."""
        mode = self._status(real)[0]
        if not mode:
            self._note_look(real, None)
        return mode

    def look_again(self, real: str) -> None:
        """For a file that may have been made or deleted since the first look. If it was, it counts as `changed`."""
        self.mode(real)
        for place in paths.lineage(real):
            if place == real or self._statuses.get(place) is _NOTHING:
                self._statuses.pop(place, None)
        if self.mode(real) and self._first_look.get(real, 0) is None:
            self.changed.add(real)

    def names(self, real: str) -> list[str]:
        self._status(real)
        try:
            names = sorted(os.listdir(self._location.absolute(real)))
        except OSError:
            names = []
        self._listings[real] = "/".join(["folder", *names, ""])
        return names

    def is_spelled_so(self, real: str) -> bool:
        """Whether its folder lists this very name. Windows and macOS open a file by other spellings too."""
        folder, _, name = real.rpartition("/")
        if folder not in self._spellings:
            self._spellings[folder] = set(map(composed, self.names(folder)))
        return composed(name) in self._spellings[folder]

    def stamp(self, path: str) -> int:
        """A number that differs in any later snapshot, once the file has changed."""
        return self._status(path)[2]

    def shapes(self, listed: Container[str]) -> dict[str, str]:
        """What each path that was looked at is, content aside. Regular files that are listed are left out."""
        shapes = {}
        for path, (mode, _, _) in self._statuses.items():
            if self._real.get(path, path) != path:
                shapes[path] = "link"
            elif mode != stat.S_IFREG or path not in listed:
                shapes[path] = self._listings.get(path) or _SHAPES.get(mode, "other")
        return shapes

    def has_shape(self, path: str, shape: str) -> bool:
        """Whether a path that has changed is still what it was, so that only its content can differ."""
        if self.real(path) != path:
            return False
        if shape.startswith("folder/"):
            self.names(path)
            return self._listings[path] == shape
        return _SHAPES.get(self.mode(path), "other") == shape

    def read(self, real: str) -> bytes:
        # Opening a FIFO would wait for ever.
        if (mode := self.mode(real)) != stat.S_IFREG:
            causes = {0: "no such file", stat.S_IFDIR: "it is a folder", stat.S_IFLNK: "its symlinks form a loop"}
            raise UnreadableError(real, causes.get(mode, "it is not a regular file"))
        try:
            with open(self._location.absolute(real), "rb", buffering=0, opener=_open_plain_file) as file:
                limits.check_size(real, os.fstat(file.fileno()).st_size)
                data = file.readall() or b""
        except OSError as error:
            raise UnreadableError(real, (error.strerror or str(error)).lower()) from None
        self._note_look(real, hash(data))
        return data

    def _follow(self, path: str) -> str | None:
        mode, size, _ = self._status(path)
        if mode == stat.S_IFLNK:
            return self._location.inside(os.path.realpath(self._location.absolute(path)))
        if mode == stat.S_IFREG and size <= _LONGEST_LINK and (target := self._link_target(path)):
            inside = paths.join(paths.parent(path), target)
            if inside is None or target.startswith("/"):
                return None
            return self.real(inside)
        return path

    def _status(self, path: str) -> tuple[int, int, int]:
        if path not in self._statuses:
            # Most dead paths lie in a folder that is missing, and it is enough to watch that.
            if path.count("/") > limits.PATH_DEPTH or ("/" in path and self._status(paths.parent(path)) is _NOTHING):
                return _NOTHING
            self._statuses[path] = _NOTHING
            with suppress(OSError, ValueError):
                if os.sep == "/" or os.sep not in path:  # Windows would take `..\` for the way out
                    info = os.lstat(self._location.absolute(path))
                    stamp = stamp_of(info, self._started) or self._started
                    self._statuses[path] = stat.S_IFMT(info.st_mode), info.st_size, stamp
        return self._statuses[path]

    def _note_look(self, real: str, content: int | None) -> None:
        if self._first_look.setdefault(real, content) != content:
            self.changed.add(real)


def _open_plain_file(path: str, flags: int) -> int:
    """A symlink or a FIFO may have taken its place since it was looked at."""
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
