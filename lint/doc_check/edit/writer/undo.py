"""Moves of text, by a split or by `summary --adopt`, which can be undone later."""

from collections.abc import Collection
from typing import NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.core.git import with_line_feeds
from doc_check.core.text import plural
from doc_check.edit.writer import records
from doc_check.edit.writer.files import FileUpdate, access_like, content, target_of
from doc_check.edit.writer.records import RecordName, UndoRecord
from doc_check.edit.writer.recovery import SPLIT_COMMAND, Recovery, locked, recover_under_lock
from doc_check.edit.writer.write import carry_out, journal_for, updates_of
from doc_check.files.location import Location
from doc_check.files.tree import Overlay, Repo


class UndoHistory(NamedTuple):
    """The moves of one kind that were made in a work tree."""

    kind: str
    noun: str
    command: str
    undo_command: str

    def write(self, repo: Repo, source: str, changes: Overlay, also: Collection[str] = ()) -> None:
        """Write the changes that move text out of `source` and `also`. `repo` is the snapshot they were planned on."""
        location, updates = repo.location, updates_of(repo, changes)
        sources = [*also, source]
        for path in sources:
            updates[path] = updates.pop(path)  # last, so that its text is somewhere at every moment
        journal = journal_for(location, updates, self.command, sources)._replace(source=source, also=tuple(also))
        with locked(location):
            carry_out(location, journal._replace(adds=records.next_record_name(location, self.kind)))

    def was_finished_by(self, recovery: Recovery, source: str | None) -> bool:
        """Whether the recovery has already made the move that the user asks for again."""
        return recovery.is_finished and (recovery.journal.command, recovery.journal.source) == (self.command, source)

    def undo(self, location: Location, source: str | None) -> str:
        """Take back the last move out of `source`, or out of any file, and say what was done."""
        with locked(location):
            recovery = recover_under_lock(location)
            if not recovery:
                return self._undo_last(location, source)
            # If the recovery did what the user asks for, going on would undo one move too many.
            wanted = self.undo_command if recovery.is_finished else self.command
            if recovery.journal.command == wanted and source in (None, recovery.journal.source):
                return f"A{str(recovery)[1:]}."
            try:
                return f"{self._undo_last(location, source)} Before that: {recovery}."
            except DocCheckError as error:
                raise DocCheckError(f"{recovery}; {error}") from None

    def _undo_last(self, location: Location, source: str | None) -> str:
        name, record = self._last(location, source)
        updates, edited = {}, []
        for path, before in reversed(record.before.items()):
            now = content(target_of(location, path))
            if _as_written(now, record.after[path]):
                updates[path] = FileUpdate(now, _restored(now, before, record.after[path]))
            elif now not in _checkouts(before):
                edited.append(path)
        if edited:
            raise DocCheckError(f"--undo would destroy later edits to {', '.join(edited)}, so nothing was changed")
        journal = journal_for(location, updates, self.undo_command, ())
        access = access_like(location, record.before)  # for a source that the move deleted
        carry_out(location, journal._replace(access=access, folders=record.folders, source=record.source, spends=name))
        return f"The {self.noun} of {record.source} is undone: {plural(len(record.before), 'file')} as before."

    def _last(self, location: Location, source: str | None) -> tuple[RecordName, UndoRecord]:
        """A move that this work tree does not hold keeps its record, for the branch that does."""
        elsewhere = ""
        for name in reversed(records.record_names(location, self.kind)):
            record = records.read_undo_record(name.file(location))
            if source in (None, record.source, *record.also):
                if _holds_the_move(location, record):
                    return name, record
                elsewhere = f": the one of {record.source} is on another branch, or git has taken it back"
        wanted = self.noun
        if source:
            wanted += f" of {source}"
        raise DocCheckError(f"no {wanted} to undo in this work tree{elsewhere}")


SPLITS = UndoHistory(records.SPLITS, "split", SPLIT_COMMAND, "split-claude-md --undo")
ADOPTIONS = UndoHistory(records.ADOPTIONS, "adoption", "doc-check summary --adopt", "doc-check summary --undo")


def _holds_the_move(location: Location, record: UndoRecord) -> bool:
    """False on a branch that lacks the move, and after git has taken it back."""
    source = content(target_of(location, record.source))
    if source in _checkouts(record.before.get(record.source)):
        return False
    for path, before in record.before.items():
        now = content(target_of(location, path))
        if _as_written(now, record.after[path]) or (before is None and now is not None):
            return True
    return False


def _checkouts(data: bytes | None) -> list[bytes | None]:
    """The data as it is, and as git may check it out: with line feeds, and with CRLF."""
    if data is None:
        return [None]
    with_feeds = with_line_feeds(data)
    return [data, with_feeds, with_feeds.replace(b"\n", b"\r\n")]


def _as_written(now: bytes | None, digest: str) -> bool:
    return any(records.digest(data) == digest for data in _checkouts(now))


def _restored(now: bytes | None, before: bytes | None, digest: str) -> bytes | None:
    """`before`, with the line endings that a checkout has given the file since."""
    if now is None or before is None or records.digest(now) == digest:
        return before
    _, with_feeds, with_crlf = _checkouts(before)
    if b"\r\n" in now:
        return with_crlf
    return with_feeds
