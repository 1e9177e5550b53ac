"""End a write: finish it or take it back, under the lock, keeping every edit that was made since it began."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.edit.writer import JOURNAL, OLDER_JOURNAL, files, has_journal, records
from doc_check.edit.writer.files import FileUpdate, content, target_of
from doc_check.edit.writer.records import Journal
from doc_check.files.location import Location

LOCK_SECONDS = 10.0  # a write holds the lock for well under a second, so a longer wait means one that is stuck
SPLIT_COMMAND = "split-claude-md --write"


class Recovery(NamedTuple):
    journal: Journal
    is_finished: bool  # or else it was taken back
    copies: str = ""  # in words: where the edits are kept of the files that had to be put back

    def __str__(self) -> str:
        outcome = "finished" if self.is_finished else "taken back"
        return f"an earlier `{self.journal.command}` was interrupted, and is now {outcome}{self.copies}"


@contextmanager
def locked(location: Location) -> Iterator[None]:
    """The system frees the lock when its process dies, so a kill leaves none behind."""
    from filelock import FileLock, Timeout

    file = Path(location.state_folder, "write.lock")
    try:
        location.make_state_folder()
        lock = FileLock(file).acquire(LOCK_SECONDS)
    except Timeout:
        raise DocCheckError("another command is writing to this project; run this again when it has ended") from None
    except OSError as error:
        raise DocCheckError(f"cannot lock {file}: {error.strerror}; no file was changed") from None
    with lock:
        yield


def interrupted(location: Location) -> str | None:
    """For a command that only reads: why it must fail, if a write was left half done."""
    if not has_journal(location):
        return None
    command = SPLIT_COMMAND
    try:
        with locked(location):  # it may be still under way
            if not has_journal(location):
                return None
            if Path(location.state_folder, JOURNAL).exists():
                command = records.read_journal(location).command
    except DocCheckError as error:
        return f"some files may be half written: {error}"
    return f"`{command}` was interrupted, and its files are half written; run it again, or `doc-check --fix`"


def recover(location: Location) -> Recovery | None:
    """A command that will write calls this before it reads the project, and tells the user the result."""
    if not has_journal(location):
        return None
    with locked(location):
        return recover_under_lock(location)


def recover_under_lock(location: Location) -> Recovery | None:
    """Take the write back, unless it was complete or the user has built on it."""
    if not has_journal(location):
        return None
    older = Path(location.state_folder, OLDER_JOURNAL)
    if older.exists():
        return _recover_first_release(location, older)
    journal = records.read_journal(location)
    written = _written(location, journal)
    pending = {path: update for path, update in journal.updates.items() if path not in written}
    is_built_on = any(now != journal.updates[path].after for path, now in written.items())
    if pending and not (is_built_on and _can_finish(location, journal, pending)):
        return take_back(location, journal)
    files.replace_all(location, pending, journal.access)
    close(location, journal, is_finished=True)
    return Recovery(journal, is_finished=True)


def take_back(location: Location, journal: Journal, unwritten: Collection[str] = ()) -> Recovery:
    """In reverse order, so that text which was moving is somewhere at every moment."""
    reverse, copies = {}, ""
    for path, now in reversed(_written(location, journal).items()):
        if path in unwritten:
            continue
        reverse[path] = FileUpdate(now, journal.updates[path].before)
        if now is not None and now != journal.updates[path].after:
            copies += f"; your edited {path} is kept as {_set_aside(location, path, now)}"
    files.replace_all(location, reverse, journal.access)
    close(location, journal, is_finished=False)
    return Recovery(journal, is_finished=False, copies=copies)


def close(location: Location, journal: Journal, is_finished: bool) -> None:
    """Clear up after a write that is wholly done, or wholly taken back. The journal goes last."""
    for path in journal.updates:
        with suppress(FileNotFoundError, NotADirectoryError):
            files.staged_for(target_of(location, path)).unlink()
    for folder in sorted(journal.folders, reverse=True):
        with suppress(OSError):  # it is in use
            target_of(location, folder).rmdir()
    if is_finished and journal.adds:
        records.save_undo_record(journal.adds.file(location), journal)
    elif journal.adds:
        journal.adds.file(location).unlink(missing_ok=True)
    if is_finished and journal.spends:
        journal.spends.file(location).unlink(missing_ok=True)
    Path(location.state_folder, JOURNAL).unlink(missing_ok=True)


def _written(location: Location, journal: Journal) -> dict[str, bytes | None]:
    """The files that hold what the command wrote, edited or not, with their content now."""
    written = {}
    for path, update in journal.updates.items():
        now = content(target_of(location, path))
        if now in update:
            is_written = now == update.after
        elif now is None:
            # The parts of a deleted source may be all that is left of it, so keep them.
            is_written = path in (journal.source, *journal.also) and not journal.spends
        else:
            is_written = _distance(now, update.after) < _distance(now, update.before)
        if is_written:
            written[path] = now
    return written


def _distance(one: bytes, other: bytes | None) -> int:
    """How many lines only one of them has. An editor may save an older text, so the content decides, not the order."""
    first, second = Counter(one.splitlines()), Counter((other or b"").splitlines())
    return (first - second).total() + (second - first).total()


def _can_finish(location: Location, journal: Journal, pending: dict[str, FileUpdate]) -> bool:
    """Whether just the last files are left to write, and nobody has touched those."""
    if list(pending) != list(journal.updates)[-len(pending) :]:
        return False
    return all(content(target_of(location, path)) == update.before for path, update in pending.items())


def _set_aside(location: Location, path: str, data: bytes) -> str:
    copy, number = f"{path}.edited", 1
    while content(target_of(location, copy)) not in (None, data):
        number += 1
        copy = f"{path}.edited-{number}"
    files.write_atomically(target_of(location, copy), data, files.PRIVATE)
    return copy


def _recover_first_release(location: Location, file: Path) -> Recovery:
    """It kept only digests of the new text. Its split is complete if the source, written last, has lost lines."""
    record = records.read_undo_record(file)
    journal = Journal(SPLIT_COMMAND, {}, files.DEFAULT_ACCESS, record.folders, record.source)
    old_lines = set((record.before.get(record.source) or b"").splitlines())
    if not old_lines.issubset((content(target_of(location, record.source)) or b"").splitlines()):
        file.replace(records.next_record_name(location, records.SPLITS).file(location))
        return Recovery(journal, is_finished=True)
    unwritten = []
    for path, before in record.before.items():
        now = content(target_of(location, path))
        journal.updates[path] = FileUpdate(before, now)
        if records.digest(now) != record.after[path]:
            unwritten.append(path)
    recovery = take_back(location, journal, unwritten)
    file.unlink()
    return recovery
