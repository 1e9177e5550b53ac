"""The store's file: one SQLite table, which gives atomic writes and lets several runs share it."""

import os
import re
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import blake2b

import doc_check

MOST_BYTES = 512 << 20  # then the store starts anew, since most of it is about text that has been edited since
MOST_FILES = 3  # one for each installation, such as the editor's, the commit hook's and the shell's
_WAIT_SECONDS = 2  # for another run's write; after that it is quicker to do the work
_SCHEMA = "PRAGMA synchronous = OFF; CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, data BLOB, sum INTEGER)"


class Database:
    """Never fails: a file that cannot be read holds nothing, and one that is damaged is deleted."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._file = ""
        self._connection: sqlite3.Connection | None = None
        self._is_usable = True

    def read(self, key: object) -> bytes | None:
        if not self._is_usable:
            return None
        try:
            row = self._open().execute("SELECT data, sum FROM entries WHERE key = ?", [_digest(key)]).fetchone()
        except (sqlite3.Error, OSError) as error:
            self._give_up(error)
            return None
        if row and isinstance(row[0], bytes) and zlib.crc32(row[0]) == row[1]:
            return row[0]
        return None

    def write(self, contents: Iterable[tuple[object, bytes]]) -> None:
        """Each content, by its key. This ends a run, so it closes the file."""
        rows = ((_digest(key), data, zlib.crc32(data)) for key, data in contents)
        try:
            if self._is_usable:
                with self._open() as connection:
                    connection.executemany("REPLACE INTO entries VALUES (?, ?, ?)", rows)
                self._close()
                if os.path.getsize(self._file) > MOST_BYTES:
                    os.unlink(self._file)
        except (sqlite3.Error, OSError) as error:
            self._give_up(error)
        self._is_usable = True

    def _open(self) -> sqlite3.Connection:
        if not self._connection:
            self._file = os.path.join(self._folder, f"{_digest(_identity(self._folder)).hex()}.sqlite")
            if not os.path.exists(self._file):
                os.chmod(self._folder, 0o700)  # it quotes documents, which may be for their owner alone
                _make_room(self._folder)
            self._connection = sqlite3.connect(self._file, _WAIT_SECONDS, check_same_thread=False)
            self._connection.executescript(_SCHEMA)
        return self._connection

    def _close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _give_up(self, error: Exception) -> None:
        self._close()
        self._is_usable = False
        # Its subclasses stand for passing troubles, such as a lock or a full disk.
        if type(error) is sqlite3.DatabaseError:
            with suppress(OSError):
                os.unlink(self._file)


def _identity(folder: str) -> object:
    """What the file's name is made from.

    It covers this program's code, so no other version's results are read. It also covers the inode and change time of
    a file made here, which no clone, archive or copy can set, so a store that came with a repository is never opened.
    """
    marker = os.path.join(folder, "made-here")
    if not os.path.lexists(marker):
        os.makedirs(folder, 0o700, exist_ok=True)
        with suppress(FileExistsError), open(marker, "xb"):
            pass
    made = os.lstat(marker)
    return made.st_ino, made.st_ctime_ns, sys.version, sorted(_code_stamps(os.path.dirname(doc_check.__file__)))


def _code_stamps(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            info = entry.stat()
            yield entry.path, info.st_mtime_ns, info.st_size
        elif entry.name != "__pycache__":
            yield from _code_stamps(entry.path)


def _make_room(folder: str) -> None:
    """Delete the oldest files of other versions."""
    with suppress(OSError):  # another run is doing the same, or has one open
        files = [entry for entry in os.scandir(folder) if re.fullmatch(r"[0-9a-f]{32}\.sqlite", entry.name)]
        files.sort(key=lambda entry: entry.stat().st_mtime, reverse=True)
        for entry in files[MOST_FILES - 1 :]:
            os.unlink(entry)


def _digest(key: object) -> bytes:
    return blake2b(ascii(key).encode(), digest_size=16).digest()
