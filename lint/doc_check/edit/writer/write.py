"""Write several files, all or none."""

import os
from collections.abc import Collection, Mapping

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.edit.writer import files
from doc_check.edit.writer.files import ChangedMeanwhileError, FileUpdate, content, target_of
from doc_check.edit.writer.records import Journal, save_journal
from doc_check.edit.writer.recovery import close, locked, recover_under_lock, take_back
from doc_check.files.location import Location
from doc_check.files.tree import Overlay, Repo


def write_files(repo: Repo, changes: Overlay, command: str, quoted: Collection[str] = ()) -> None:
    """Write, or with None delete, each file, in order. `repo` is the snapshot that the changes were planned on.

    A new file is as private as the `quoted` ones, whose text it holds.
    """
    write_updates(repo.location, updates_of(repo, changes), command, quoted)


def write_updates(
    location: Location, updates: Mapping[str, FileUpdate], command: str, quoted: Collection[str] = ()
) -> None:
    """The same, for a caller that has the old bytes."""
    journal = journal_for(location, updates, command, quoted)
    if journal.updates:
        with locked(location):
            carry_out(location, journal)


def updates_of(repo: Repo, changes: Overlay) -> dict[str, FileUpdate]:
    updates: dict[str, FileUpdate] = {}
    for path, data in changes.items():
        # Where git checks a symlink out as a plain file, only the snapshot knows its target.
        _add(updates, repo.real(path) or path, FileUpdate(files.planned_bytes(repo, path), data))
    return updates


def journal_for(
    location: Location, updates: Mapping[str, FileUpdate], command: str, quoted: Collection[str]
) -> Journal:
    journal = Journal(command, {}, files.access_like(location, quoted), [])
    for path, update in updates.items():
        if update.before != update.after:
            _add(journal.updates, files.real_path(location, path), update)
    for folder in sorted(paths.lineages(map(paths.parent, journal.updates))):
        if not os.path.exists(location.absolute(folder)):
            journal.folders.append(folder)
    for source in quoted:
        _ensure_stays_private(location, journal, source)
    return journal


def _add(updates: dict[str, FileUpdate], real: str, update: FileUpdate) -> None:
    if updates.setdefault(real, update) != update:
        raise DocCheckError(f"refusing to write {real}: it has two names, which would get different text")


def _ensure_stays_private(location: Location, journal: Journal, source: str) -> None:
    """A file that exists keeps its mode, so it must not get lines from one that fewer people can read."""
    barred = files.access_like(location, [source]).barred
    if not barred:
        return
    lines = set((content(target_of(location, source)) or b"").splitlines()) - {b""}
    for path, (before, after) in journal.updates.items():
        if before is None or after is None or not paths.is_markdown(path):
            continue
        gained = set(after.splitlines()) - set(before.splitlines())
        if gained & lines and target_of(location, path).stat().st_mode & barred:
            cure = "give both files the same mode first"
            raise DocCheckError(f"{source} is private, and its text would go to {path}, which others can read; {cure}")


def carry_out(location: Location, journal: Journal) -> None:
    """The caller holds the lock."""
    if recovery := recover_under_lock(location):
        raise DocCheckError(f"{recovery}; this command saw its half-written files, so run it again")
    try:
        for path, update in journal.updates.items():
            target = target_of(location, path)
            if content(target) != update.before:
                raise ChangedMeanwhileError(path)
            if update.before is not None:
                files.ensure_replaceable(target, path)
        save_journal(location, journal)
        _replace_or_take_back(location, journal)
    except OSError as error:
        file = error.filename2 or error.filename or "the files"
        raise DocCheckError(f"cannot write {file}: {error.strerror}; no file was changed") from None
    close(location, journal, is_finished=True)


def _replace_or_take_back(location: Location, journal: Journal) -> None:
    try:
        files.replace_all(location, journal.updates, journal.access)
    except BaseException as failure:
        unwritten = []
        if isinstance(failure, ChangedMeanwhileError):
            order = list(journal.updates)
            unwritten = order[order.index(failure.path) :]
        try:
            take_back(location, journal, unwritten)
        except OSError as error:
            cause = f"{error.strerror}; mend that, and run it again"
            raise DocCheckError(f"`{journal.command}` could neither finish nor put the files back: {cause}") from None
        raise
