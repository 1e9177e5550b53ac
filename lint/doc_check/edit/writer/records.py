"""The two things that the writer stores: the journal of a write under way, and the undo record of a finished move."""

import base64
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.edit.writer import JOURNAL
from doc_check.edit.writer.files import PRIVATE, Access, FileUpdate, write_atomically
from doc_check.files.location import Location

VERSION = 1
SPLITS, ADOPTIONS = "splits", "adoptions"  # the kinds of move; each has a folder of numbered undo records


class RecordName(NamedTuple):
    kind: str
    number: int

    def file(self, location: Location) -> Path:
        return Path(location.state_folder, self.kind, f"{self.number}.json")


class Journal(NamedTuple):
    command: str  # as the user knows it
    updates: dict[str, FileUpdate]  # by real path, in the order of writing
    access: Access  # for the new files
    folders: list[str]  # those that the write makes; for an undo, those that the move made
    source: str = ""  # the file that text moves out of
    adds: RecordName | None = None  # the undo record that a move leaves
    spends: RecordName | None = None  # the one that an undo uses up
    also: tuple[str, ...] = ()  # further sources of the same move


class UndoRecord(NamedTuple):
    source: str
    before: dict[str, bytes | None]
    after: dict[str, str]  # digests
    folders: list[str]  # those that the move made
    also: tuple[str, ...]


def digest(data: bytes | None) -> str:
    if data is None:
        return ""
    return hashlib.sha256(data).hexdigest()


def record_names(location: Location, kind: str) -> list[RecordName]:
    """Oldest first."""
    names = []
    for file in Path(location.state_folder, kind).glob("*.json"):
        if file.stem.isdecimal():
            names.append(RecordName(kind, int(file.stem)))
    return sorted(names)


def next_record_name(location: Location, kind: str) -> RecordName:
    _, last = max(record_names(location, kind), default=(kind, 0))
    return RecordName(kind, last + 1)


def save_journal(location: Location, journal: Journal) -> None:
    updates = {}
    for path, (before, after) in journal.updates.items():
        updates[path] = [_encoded(before), _encoded(after)]
    _save(Path(location.state_folder, JOURNAL), journal._asdict() | {"updates": updates})


def read_journal(location: Location) -> Journal:
    with _fields_of(Path(location.state_folder, JOURNAL), "a journal") as fields:
        updates = {}
        for path, (before, after) in fields["updates"].items():
            updates[path] = FileUpdate(_decoded(before), _decoded(after))
        mode, owner = fields["access"]
        access = Access(int(mode), owner and tuple(owner))
        adds, spends = _record_name(fields["adds"]), _record_name(fields["spends"])
        also = tuple(fields.get("also", ()))
        return Journal(fields["command"], updates, access, fields["folders"], fields["source"], adds, spends, also)


def _record_name(field: Any) -> RecordName | None:
    if not field:
        return None
    if field[0] not in (SPLITS, ADOPTIONS):
        raise ValueError(f"it names records of the kind {field[0]!r}")
    return RecordName(field[0], int(field[1]))


def save_undo_record(file: Path, journal: Journal) -> None:
    files = {}
    for path, update in journal.updates.items():
        files[path] = {"before": _encoded(update.before), "after": digest(update.after)}
    _save(file, {"source": journal.source, "also": journal.also, "files": files, "folders": journal.folders})


def read_undo_record(file: Path) -> UndoRecord:
    with _fields_of(file, "an undo record") as fields:
        record = UndoRecord(fields["source"], {}, {}, fields["folders"], tuple(fields.get("also", ())))
        for path, stored in fields["files"].items():
            record.before[path], record.after[path] = _decoded(stored["before"]), stored["after"]
        return record


def _save(file: Path, fields: dict[str, Any]) -> None:
    # It holds the text of the user's files, which may be private.
    write_atomically(file, json.dumps({"version": VERSION, **fields}, indent=1).encode(), PRIVATE)


@contextmanager
def _fields_of(file: Path, what: str) -> Iterator[Any]:
    """A field that the caller finds missing or malformed becomes an error that names the file."""
    try:
        fields = json.loads(file.read_bytes())
        if fields["version"] != VERSION:
            raise DocCheckError(f"{file}: {what} of version {fields['version']!r} needs a newer doc-check")
        yield fields
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise DocCheckError(f"{file}: not {what} ({error!r:.200}); remove it to go on without it") from None


def _encoded(data: bytes | None) -> str | None:
    if data is None:
        return None
    return base64.b64encode(data).decode()


def _decoded(text: str | None) -> bytes | None:
    if text is None:
        return None
    return base64.b64decode(text)
