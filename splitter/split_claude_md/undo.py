"""Write a split so that it can always be taken back: the record is on disk before any file changes."""

import base64
import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.repo.location import Location
from doc_check.repo.tree import Repo
from doc_check.repo.writer import staging_path, write_atomically, write_files

VERSION = 1
_UNFINISHED = "unfinished.json"  # the record's name while files are changing


class Record(NamedTuple):
    file: Path
    source: str
    before: dict[str, bytes | None]
    after: dict[str, str]  # digests
    folders: list[str]  # those that the split made


def ensure_none_unfinished(location: Location) -> None:
    if (file := _folder(location) / _UNFINISHED).exists():
        raise DocCheckError(f"a split of {_read(file).source} was interrupted; run `split-claude-md --undo` first")


def write_split(repo: Repo, source: str, before: Mapping[str, bytes | None], changes: Mapping[str, bytes]) -> None:
    """`before` is what the proof saw in each file."""
    location = repo.location
    if stale := [path for path in changes if Repo(location).read_if_present(path) != before[path]]:
        raise DocCheckError(f"{stale[0]} changed while the split was being planned; run it again")
    folders = {folder for path in changes for folder in paths.lineage(paths.parent(path)) if not repo.is_folder(folder)}
    files = {
        path: {
            "before": None if (old := before[path]) is None else base64.b64encode(old).decode(),
            "after": _digest(new),
        }
        for path, new in changes.items()
    }
    record = {"version": VERSION, "source": source, "files": files, "folders": sorted(folders)}
    unfinished = _folder(location) / _UNFINISHED
    write_atomically(unfinished, json.dumps(record, indent=1).encode())
    try:
        write_files(location, changes)
    except (DocCheckError, KeyboardInterrupt):
        if all(Repo(location).read_if_present(path) == before[path] for path in changes):
            unfinished.unlink()
        raise
    number = max((int(file.stem) for file in _finished(location)), default=0) + 1
    unfinished.replace(unfinished.with_name(f"{number}.json"))


def undo(location: Location, source: str | None) -> Record:
    """Take back the last split of `source`, or of any file."""
    unfinished = _folder(location) / _UNFINISHED
    records = map(_read, [unfinished] if unfinished.exists() else _finished(location)[::-1])
    record = next((each for each in records if source in (None, each.source) or each.file == unfinished), None)
    if not record:
        raise DocCheckError(f"no split{f' of {source}' if source else ''} to undo in this work tree")
    repo = Repo(location)
    now = {path: repo.read_if_present(path) for path in record.before}
    changed = [path for path, data in now.items() if data != record.before[path]]
    if edited := [path for path in changed if _digest(now[path] or b"") != record.after[path]]:
        raise DocCheckError(f"--undo would destroy later edits to {', '.join(edited)}, so nothing was changed")
    record.file.replace(unfinished)
    # The source comes back first, so its text is somewhere at every moment.
    write_files(location, {path: record.before[path] for path in reversed(changed)})
    for path in record.before:
        staging_path(Path(location.root, repo.real(path) or path)).unlink(missing_ok=True)
    for folder in sorted(record.folders, reverse=True):
        with suppress(OSError):
            os.rmdir(Path(location.root, folder))
    unfinished.unlink()
    return record


def _folder(location: Location) -> Path:
    return Path(location.state_folder, "splits")


def _finished(location: Location) -> list[Path]:
    numbered = (file for file in _folder(location).glob("*.json") if file.stem.isdecimal())
    return sorted(numbered, key=lambda file: int(file.stem))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _read(file: Path) -> Record:
    try:
        record = json.loads(file.read_bytes())
        if record["version"] != VERSION:
            raise DocCheckError(f"{file}: undo record version {record['version']!r} needs a newer doc-check")
        files, folders = record["files"], list(record["folders"])
        if any(paths.join("", path) != path for path in [*files, *folders]):
            raise ValueError("it names a path outside the project")
        before = {
            path: None if each["before"] is None else base64.b64decode(each["before"]) for path, each in files.items()
        }
        return Record(file, record["source"], before, {path: each["after"] for path, each in files.items()}, folders)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DocCheckError(f"{file}: not an undo record ({type(error).__name__}: {error})") from None
