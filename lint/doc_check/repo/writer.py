"""The one writer: splice edits into the original bytes, and replace all files or none."""

import codecs
import os
import shutil
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Edit
from doc_check.core.text import NEWLINE
from doc_check.repo.location import Location
from doc_check.repo.tree import Repo

STAGING_SUFFIX = ".doc-check-tmp"


def edited(repo: Repo, edits: Iterable[Edit]) -> dict[str, bytes]:
    """The new content of each file that the edits change."""
    by_file = defaultdict(list)
    for edit in edits:
        by_file[edit.path].append(edit)
    old = {path: repo.read_if_present(path) for path in by_file}
    new = {path: splice(old[path] or b"", by_file[path]) for path in sorted(by_file)}
    return {path: data for path, data in new.items() if data != old[path]}


def splice(data: bytes, edits: list[Edit]) -> bytes:
    """Apply edits, keeping the BOM and the file's line endings. Of edits that overlap, the first wins."""
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    text = data[len(bom) :].decode("utf-8", "surrogateescape")
    endings = list(NEWLINE.finditer(text))
    starts = [0, *(ending.end() for ending in endings), len(text)]
    newline = endings[0][0] if endings else "\n"

    def offsets(edit: Edit) -> tuple[int, int]:
        if not (span := edit.span):
            return 0, len(text)
        return starts[span.line - 1] + span.column - 1, starts[span.end_line - 1] + span.end_column - 1

    pieces: list[str] = []
    position = 0
    for edit in sorted(dict.fromkeys(edits), key=offsets):
        start, end = offsets(edit)
        if start >= position:
            pieces += text[position:start], edit.text.replace("\n", newline)
            position = end
    return bom + "".join([*pieces, text[position:]]).encode("utf-8", "surrogateescape")


def write_files(location: Location, changes: Mapping[str, bytes | None]) -> None:
    """Write, or with None delete, each file. All content is on disk before the first one is replaced, in order."""
    targets = {_target(location, path): data for path, data in changes.items()}
    before: dict[Path, bytes | None] = {}
    made: list[Path] = []
    target = None
    try:
        for target, data in targets.items():
            if data is not None:
                made += [folder for folder in reversed(target.parents) if not folder.exists()]
                _stage(target, data)
        for target, data in targets.items():
            before[target] = target.read_bytes() if target.exists() else None
            _replace(target, data)
    except BaseException as error:
        _roll_back(targets, before, made)
        if isinstance(error, OSError):
            raise DocCheckError(f"cannot write {target}: {error.strerror}; no file was changed") from None
        raise


def write_atomically(path: str | Path, data: bytes) -> None:
    """Replace one file that need not be in the project, such as a cache, a record or a report."""
    target = Path(os.path.realpath(path))
    staged = target.with_name(f".{target.name}.{os.getpid()}{STAGING_SUFFIX}")
    try:
        _stage(target, data, staged)
        staged.replace(target)
    except OSError as error:
        with suppress(OSError):
            staged.unlink()
        raise DocCheckError(f"cannot write {path}: {error.strerror}") from None


def staging_path(target: Path) -> Path:
    """Where `write_files` keeps new content until it replaces `target`. A kill can leave one behind."""
    return target.with_name(f".{target.name}{STAGING_SUFFIX}")


def _target(location: Location, path: str) -> Path:
    real = location.inside(os.path.realpath(os.path.join(location.root, path)))
    if not real or ".git" in real.lower().split("/"):
        raise DocCheckError(f"refusing to write {path}: it is outside the project's files")
    return Path(location.root, real)


def _stage(target: Path, data: bytes, staged: Path | None = None) -> None:
    staged = staged or staging_path(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    staged.unlink(missing_ok=True)  # never write through a link of that name
    with staged.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if target.exists():
        shutil.copymode(target, staged)


def _replace(target: Path, data: bytes | None) -> None:
    if data is None:
        target.unlink(missing_ok=True)
    else:
        staging_path(target).replace(target)


def _roll_back(targets: Iterable[Path], before: Mapping[Path, bytes | None], made: list[Path]) -> None:
    for target in targets:
        with suppress(OSError):
            staging_path(target).unlink()
    for target, data in before.items():
        if data != (target.read_bytes() if target.exists() else None):
            if data is not None:
                _stage(target, data)
            _replace(target, data)
    for folder in reversed(made):
        with suppress(OSError):
            folder.rmdir()
