"""The index: one SQLite file, which may be deleted at any time.

A search is one transaction, and holds the write lock from start to end. So a second search waits and then finds the
work done, and a search that is killed leaves the index as it was.
"""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar
from zlib import crc32

from doc_check import __version__
from doc_check.core.errors import DocCheckError
from doc_check.files.listing import ask_git
from doc_check.files.location import Location
from doc_check.files.stamps import stamp

_Answer = TypeVar("_Answer")
_WAIT_SECONDS = 60  # for another search; one that takes longer is stuck, and its file is left to it
_TABLES = (
    "CREATE TABLE state (json TEXT)",  # JSON can hold a file name that is not valid Unicode
    "CREATE VIRTUAL TABLE texts USING fts5(name, body, sections UNINDEXED, text UNINDEXED, tokenize=ascii)",
    "CREATE VIRTUAL TABLE words USING fts5vocab(texts, row)",
)


class SearchScope(NamedTuple):
    location: Location
    all_markdown: bool = False
    config: str | None = None  # a file to read in place of the project's own settings


class IndexedNote(NamedTuple):
    """Terms are joined by spaces."""

    name: str  # the terms of its title, path and description
    body: str  # the terms of its text, line for line
    sections: list[tuple[int, str, str]]  # each one's first line, its title, and the terms of the headings over it
    text: str


class Standing(NamedTuple):
    """What is known of a note whatever the query is."""

    number: int = 0  # of its row
    terms: int = 0
    sections: int = 0
    outline: int = 0  # a checksum of all in it that the standing of any note rests on
    link_weight: int = 0  # of the links that lead to it
    day: str = ""  # YYYY-MM-DD for an event, and "" for any other note
    is_superseded: bool = False
    successors: Sequence[str] = ()
    source: str = ""
    unverified: str = ""  # what the frontmatter says, such as "true"


class SearchIndex:
    """A damaged file, or another version's, raises sqlite3.DatabaseError or JSONDecodeError."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._run, self._started = database.execute, time.time_ns()
        if not self._run("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]:
            raise DocCheckError(f"search needs FTS5, which this Python's SQLite {sqlite3.sqlite_version} lacks")
        # Two checkouts can share a release number, so this package's files count too.
        edited = max(file.stat().st_mtime_ns for file in Path(__file__).parent.glob("*.py"))
        program = crc32(f"{__version__} {edited}".encode()) // 2
        self._run("BEGIN EXCLUSIVE")
        if self._run("PRAGMA user_version").fetchone()[0] != program:
            for statement in *_TABLES, f"PRAGMA user_version = {program}":
                self._run(statement)
        [text] = self._run("SELECT json FROM state").fetchone() or ["[{}, {}, 0, 0, []]"]
        standings, stamps, self._listing, outside, unreadable = json.loads(text)
        self.standings = {path: Standing(*row) for path, row in standings.items()}
        self.stamps: dict[str, int | None] = stamps  # of the absolute paths that it rests on
        self.outside: int = outside  # how many Markdown files it does not cover
        self.unreadable: list[str] = unreadable  # why each missing note could not be read

    def changes(self, scope: SearchScope) -> set[str]:
        """The absolute paths that may have changed since it was saved, and "" if the list of files has."""
        location, changed = scope.location, set()
        if location.git and not location.memory:
            files = ask_git(location.git)
        else:
            from doc_check.files.tree import Repo

            files = ascii(sorted(Repo(location).files)).encode()
        listing = crc32(files + ascii((location, scope.config and os.path.realpath(scope.config))).encode())
        if listing != self._listing:
            changed.add("")
        self._listing = listing
        for path, number in self.stamps.items():
            if number is None or stamp(path, self._started) != number:
                changed.add(path)
        return changed

    def save(self, watched: Iterable[str]) -> None:
        stamps = {path: stamp(path, self._started) for path in watched}
        state = self.standings, stamps, self._listing, self.outside, self.unreadable
        self._run("REPLACE INTO state (rowid, json) VALUES (1, ?)", [json.dumps(state)])

    def add(self, path: str, note: IndexedNote, standing: Standing) -> None:
        row = note.name, note.body, json.dumps(note.sections), note.text
        number = self._run("INSERT INTO texts VALUES (?, ?, ?, ?)", row).lastrowid or 0
        terms = len(note.body.split())
        self.standings[path] = standing._replace(number=number, terms=terms, sections=len(note.sections))

    def remove(self, path: str) -> None:
        self._run("DELETE FROM texts WHERE rowid = ?", [self.standings.pop(path).number])

    def notes_with(self, term: str) -> int:
        return int(self._run("SELECT total(doc) FROM words WHERE term = ?", [term]).fetchone()[0])

    def best_matches(self, terms: Iterable[str], limit: int) -> dict[str, IndexedNote]:
        """The notes that SQLite's own BM25 puts first, of those that hold any of the terms."""
        best = "SELECT rowid FROM texts WHERE texts MATCH ? ORDER BY bm25(texts, 4, 1) LIMIT ?"
        query = " OR ".join(f'"{term}"' for term in terms)
        path_of = {standing.number: path for path, standing in self.standings.items()}
        rows = self._run(f"SELECT rowid, * FROM texts WHERE rowid IN ({best})", [query, min(limit, len(path_of))])
        found = {}
        for number, name, body, sections, text in rows:
            found[path_of[number]] = IndexedNote(name, body, json.loads(sections), text)
        return found


def with_index(scope: SearchScope, ask: Callable[[SearchIndex], _Answer]) -> _Answer:
    """A file that fails is built anew. If that fails too, as on a read-only disk, the index is built in memory."""

    def answer(file: Path | str) -> _Answer:
        with closing(sqlite3.connect(file, _WAIT_SECONDS, isolation_level=None)) as database, database:
            return ask(SearchIndex(database))

    # Each scope has an index of its own, so none can show another's notes.
    name = "all" if scope.all_markdown else "agent-files"
    if scope.location.memory:
        name += "-and-memory"
    file = Path(scope.location.state_folder, "search", f"{name}.sqlite")
    for _ in range(2):
        try:
            scope.location.make_state_folder()
            file.parent.mkdir(exist_ok=True)
            with suppress(FileExistsError):  # it holds text that others on this machine may have no right to read
                file.touch(0o600, exist_ok=False)
            return answer(file)
        except (sqlite3.DatabaseError, json.JSONDecodeError, OSError):
            with suppress(OSError):
                file.unlink()
    return answer(":memory:")
