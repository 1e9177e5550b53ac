"""The index: one SQLite file, which may be deleted at any time.

A search holds the write lock from start to end, and an update is one transaction. So a second search waits and then
finds the work done, and a search that is killed leaves the index as it was.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any

from doc_check import __version__
from doc_check.core.errors import DocCheckError
from doc_check.search.model import NoteTerms, SectionTerms, Standing, Totals

# Values are JSON where they can hold a file name, which need not be valid Unicode.
_SCHEMA = """
    CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE standings (id INTEGER PRIMARY KEY, standing TEXT);
    CREATE TABLE texts (id INTEGER PRIMARY KEY, name TEXT, body TEXT, sections TEXT, text TEXT);
    CREATE VIRTUAL TABLE postings USING fts5(name, body, content=texts, content_rowid=id, tokenize=ascii);
    CREATE VIRTUAL TABLE vocabulary USING fts5vocab(postings, row);
    CREATE TRIGGER added AFTER INSERT ON texts BEGIN INSERT INTO postings (rowid, name, body)
        VALUES (new.id, new.name, new.body); END;
    CREATE TRIGGER removed AFTER DELETE ON texts BEGIN INSERT INTO postings (postings, rowid, name, body)
        VALUES ('delete', old.id, old.name, old.body); END;
"""
_LOCK_ATTEMPT_SECONDS = 0.5  # Ctrl-C is heard only between attempts


class DamagedIndexError(sqlite3.DatabaseError):
    """A value in the file is not one that this program wrote."""


class SearchIndex:
    def __init__(self, file: str) -> None:
        """`file` may be ":memory:". Waits for any other search of it to end."""
        self._database = sqlite3.connect(file, timeout=_LOCK_ATTEMPT_SECONDS, isolation_level=None)
        try:
            self._lock()
            if not self._tables() or self.recall("program") != _program():
                self._create()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """What was not committed is dropped."""
        self._database.close()

    def commit(self) -> None:
        self._database.execute("COMMIT")
        self._lock()

    def recall(self, key: str) -> Any:
        """What was remembered under the key, as JSON gives it back, or None."""
        row = self._database.execute("SELECT value FROM about WHERE key = ?", [key]).fetchone()
        return _loaded(row[0]) if row else None

    def remember(self, key: str, value: object) -> None:
        self._database.execute("REPLACE INTO about VALUES (?, ?)", [key, json.dumps(value)])

    def totals(self) -> Totals:
        return Totals(*self.recall("totals"))

    def add(self, terms: NoteTerms, text: str) -> int:
        """Returns the note's id."""
        row = terms.name, terms.body, json.dumps(terms.sections), text
        return int(self._database.execute("INSERT INTO texts VALUES (NULL, ?, ?, ?, ?)", row).lastrowid or 0)

    def remove(self, note: int) -> None:
        self._database.execute("DELETE FROM texts WHERE id = ?", [note])

    def set_standings(self, standings: dict[int, Standing]) -> None:
        self._database.execute("DELETE FROM standings")
        rows = ((note, json.dumps(standing)) for note, standing in standings.items())
        self._database.executemany("INSERT INTO standings VALUES (?, ?)", rows)

    def standings(self) -> Iterator[Standing]:
        for (standing,) in self._database.execute("SELECT standing FROM standings"):
            yield Standing(*_loaded(standing))

    def notes_with(self, term: str) -> int:
        row = self._database.execute("SELECT doc FROM vocabulary WHERE term = ?", [term]).fetchone()
        return int(row[0]) if row else 0

    def notes_with_text(self) -> int:
        return int(self._database.execute("SELECT count(*) FROM texts WHERE trim(body, char(10)) != ''").fetchone()[0])

    def best_matches(self, terms: Iterable[str], limit: int) -> list[int]:
        """The notes that the engine's own BM25 puts first, of those that hold any of the terms."""
        query = " OR ".join(f'"{term}"' for term in terms)
        statement = "SELECT rowid FROM postings WHERE postings MATCH ? ORDER BY bm25(postings, 4, 1) LIMIT ?"
        return [note for (note,) in self._database.execute(statement, [query, limit])]

    def note(self, note: int) -> tuple[Standing, NoteTerms]:
        statement = "SELECT standing, name, body, sections FROM standings JOIN texts USING (id) WHERE id = ?"
        standing, name, body, sections = self._database.execute(statement, [note]).fetchone()
        return Standing(*_loaded(standing)), NoteTerms(name, body, [SectionTerms(*each) for each in _loaded(sections)])

    def text(self, note: int) -> str:
        return str(self._database.execute("SELECT text FROM texts WHERE id = ?", [note]).fetchone()[0])

    def _lock(self) -> None:
        while True:
            try:
                self._database.execute("BEGIN EXCLUSIVE")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise

    def _tables(self) -> list[str]:
        """The virtual ones first, which take their own tables with them."""
        statement = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage"
        return [name for (name,) in self._database.execute(statement)]

    def _create(self) -> None:
        if not self._database.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0]:
            raise DocCheckError(f"search needs FTS5, which this Python's SQLite {sqlite3.sqlite_version} lacks")
        # Another version's index is emptied under the lock, since a search may be waiting for this very file.
        for table in self._tables():
            self._database.execute('DROP TABLE IF EXISTS "{}"'.format(table.replace('"', '""')))
        # One at a time, because `executescript` would end the transaction.
        for statement in _SCHEMA.split(";\n"):
            self._database.execute(statement)
        self.remember("program", _program())


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        raise DamagedIndexError from None


def _program() -> list[object]:
    """The version of the format. Two checkouts can share a release number, so this package's files count too."""
    files = [entry for entry in os.scandir(os.path.dirname(__file__)) if entry.is_file()]
    return [__version__, *sorted(entry.stat().st_mtime_ns for entry in files)]
