"""The questions that a run asks of the file system."""

import os
import stat

from doc_check.core import limits
from doc_check.core.errors import UnreadableError
from doc_check.repo.location import Location


class Disk:
    """Takes project paths, and answers nothing about what lies outside the project."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._real: dict[str, str | None] = {"": ""}
        self.touched: set[str] = set()  # every path that an answer depended on, for the cache

    def real(self, path: str) -> str | None:
        """The path with symlinks followed, or None when they lead outside."""
        if path not in self._real:
            folder, _, name = path.rpartition("/")
            above = self.real(folder) if path.count("/") <= limits.PATH_DEPTH else None
            if above is None or "\0" in name:
                self._real[path] = None
            else:
                direct = f"{above}/{name}" if above else name
                absolute = self._absolute(direct)
                linked = os.path.islink(absolute)
                self._real[path] = self._location.inside(os.path.realpath(absolute)) if linked else direct
        return self._real[path]

    def mode(self, real: str) -> int:
        """The file type of a real path, as `stat` gives it, or 0 when there is nothing."""
        try:
            return stat.S_IFMT(os.lstat(self._absolute(real)).st_mode)
        except (OSError, ValueError):
            return 0

    def names(self, real: str) -> list[str]:
        try:
            return sorted(os.listdir(self._absolute(real)))
        except OSError:
            return []

    def read(self, real: str) -> bytes:
        # Opening a FIFO would wait for ever.
        if (mode := self.mode(real)) != stat.S_IFREG:
            causes = {0: "no such file", stat.S_IFDIR: "it is a folder", stat.S_IFLNK: "its symlinks form a loop"}
            raise UnreadableError(real, causes.get(mode, "it is not a regular file"))
        try:
            with open(self._absolute(real), "rb") as file:
                if os.fstat(file.fileno()).st_size > limits.FILE_BYTES:
                    raise UnreadableError(real, f"it is larger than {limits.FILE_BYTES >> 20} MiB")
                return file.read()
        except OSError as error:
            raise UnreadableError(real, (error.strerror or str(error)).lower()) from None

    def _absolute(self, path: str) -> str:
        self.touched.add(path)
        return f"{self._location.root}/{path}"
