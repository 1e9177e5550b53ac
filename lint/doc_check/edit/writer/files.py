"""Replace a file in one step, keeping its mode, its owner and any save that the user made meanwhile."""

import os
import shutil
import stat
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.files.location import Location
from doc_check.files.tree import Repo

STAGING_SUFFIX = ".doc-check-tmp"
_OTHER_READERS = stat.S_IRGRP | stat.S_IROTH


class FileUpdate(NamedTuple):
    before: bytes | None  # None stands for no file
    after: bytes | None


class ChangedMeanwhileError(DocCheckError):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed while the command ran, so nothing was written; run it again")
        self.path = path


class Access(NamedTuple):
    """Who may use a new file. The umask narrows `mode` further."""

    mode: int = 0o666
    owner: tuple[int, int] | None = None  # user and group

    @property
    def barred(self) -> int:
        """The rights to read that it withholds."""
        return _OTHER_READERS & ~self.mode


DEFAULT_ACCESS = Access()
PRIVATE = Access(0o600)


def access_like(location: Location, quoted: Iterable[str]) -> Access:
    """For a file that holds text of the `quoted` ones: no more readable than any, and owned as the most private."""
    mode, owner = DEFAULT_ACCESS
    for path in quoted:
        with suppress(FileNotFoundError, NotADirectoryError):
            status = os.stat(location.absolute(path))
            if not owner or mode & _OTHER_READERS & ~status.st_mode:
                owner = status.st_uid, status.st_gid
            mode &= status.st_mode | stat.S_IWUSR
    return Access(mode, owner)


def planned_bytes(repo: Repo, path: str) -> bytes | None:
    """The file as the snapshot `repo` has seen it all along."""
    data = repo.read_if_present(path)
    if repo.real(path) in repo.disk.changed:
        raise ChangedMeanwhileError(path)
    return data


def real_path(location: Location, path: str) -> str:
    real = location.inside(os.path.realpath(location.absolute(path)))
    if not real or paths.is_in_git_directory(real):
        raise DocCheckError(f"refusing to write {path}: it is outside the project's files")
    return real


def target_of(location: Location, path: str) -> Path:
    return Path(location.absolute(real_path(location, path)))


def staged_for(target: Path) -> Path:
    return target.with_name(f".{target.name}{STAGING_SUFFIX}")


def content(file: Path) -> bytes | None:
    """The file's bytes, or None when there is no such file."""
    try:
        if not stat.S_ISREG(file.stat().st_mode):  # reading a FIFO would wait for ever
            raise DocCheckError(f"cannot write {file}: it is not a regular file")
        return file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def ensure_replaceable(file: Path, name: str) -> None:
    if file.stat().st_nlink > 1:
        cure = "turn its other names into symlinks or copies first"
        raise DocCheckError(f"refusing to write {name}: it is a hard link; {cure}")
    if not os.access(file, os.W_OK):
        raise DocCheckError(f"refusing to write {name}: it is read-only")


def write_output(
    name: str, data: bytes, kind: str, is_own_kind: Callable[[bytes], bool], access: Access = DEFAULT_ACCESS
) -> None:
    """Write a file that the user named. It takes the place only of an empty file, or of one that is a `kind` too."""
    old = content(Path(name))
    if old and not is_own_kind(old):
        cure = "remove it, or name another file"
        raise DocCheckError(f"refusing to write {name}: it exists, and is not a {kind}; {cure}")
    if old is not None:
        ensure_replaceable(Path(name), name)
    write_atomically(name, data, access._replace(owner=None))


def write_atomically(path: str | Path, data: bytes, access: Access = DEFAULT_ACCESS) -> None:
    """Replace a file of our own, with no lock. All its text is new, so it loses the readers whom `access` bars."""
    target = Path(os.path.realpath(path))
    staged = target.with_name(f".{target.name}.{os.getpid()}{STAGING_SUFFIX}")
    try:
        _stage(target, staged, data, access)
        mode = staged.stat().st_mode
        if mode & access.barred:
            staged.chmod(mode & ~access.barred)
        staged.replace(target)
    except OSError as error:
        raise DocCheckError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            staged.unlink()


def replace_all(location: Location, updates: Mapping[str, FileUpdate], access: Access) -> None:
    """All new content is on the disk before the first file is replaced."""
    for path, update in updates.items():
        if update.after is not None:
            target = target_of(location, path)
            _stage(target, staged_for(target), update.after, access)
    for path, update in updates.items():
        # Editors take no lock, so look at the file at the last moment, and at what it held just after.
        target = target_of(location, path)
        if content(target) != update.before:
            raise ChangedMeanwhileError(path)
        if update.before is None or os.name == "nt":  # Windows cannot replace a file that is open
            _put_in_place(target, update)
            continue
        with target.open("rb") as old:
            _put_in_place(target, update)
            saved = old.read()
        if saved != update.before:
            write_atomically(target, saved)
            raise ChangedMeanwhileError(path)


def _put_in_place(target: Path, update: FileUpdate) -> None:
    if update.after is None:
        target.unlink()
    else:
        staged_for(target).replace(target)


def _stage(target: Path, staged: Path, data: bytes, access: Access) -> None:
    """Put `data` on the disk, ready to be renamed to `target`. `access` counts only if there is no such file yet."""
    is_new = not target.exists()
    for folder in reversed(target.parents):
        if not folder.is_dir():
            folder.mkdir(exist_ok=True)
            _give_to(folder, access.owner)
    staged.unlink(missing_ok=True)  # never write through a link of that name
    mode = access.mode if is_new else PRIVATE.mode
    with open(staged, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if not is_new:
        _copy_access(target, staged)
    elif not _give_to(staged, access.owner) and not mode & stat.S_IROTH:
        staged.chmod(mode & stat.S_IRWXU)  # its group is not the one that was meant to read it


def _copy_access(target: Path, staged: Path) -> None:
    status = target.stat()
    # A user cannot give a file to a group that they are not in. That matters only if it has rights of its own.
    group_matters = (status.st_mode & stat.S_IRWXG) >> 3 != status.st_mode & stat.S_IRWXO
    is_kept = _give_to(staged, (status.st_uid, status.st_gid))
    if not is_kept and (group_matters or staged.stat().st_uid != status.st_uid):
        raise DocCheckError(f"refusing to write {target}: it would change its owner or group; run this as its owner")
    shutil.copystat(target, staged)  # the mode and access lists, but also the times
    os.utime(staged)


def _give_to(file: Path, owner: tuple[int, int] | None) -> bool:
    """False when that is not allowed. On Windows, all files report the same owner."""
    status = file.stat()
    try:
        if owner and (status.st_uid, status.st_gid) != owner:
            shutil.chown(file, *owner)
    except OSError:
        return False
    return True
