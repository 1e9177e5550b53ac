"""A copy of the work tree, to see what a program changed and to put it back.

Real copies are kept, since git has no record of unsaved work, and what it checks out need not be what was there.
"""

import filecmp
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.git.command import Git, GitError
from doc_check.repo.git_state import GitState
from doc_check.repo.listing import ALWAYS_LISTED
from doc_check.repo.tree import Repo

IGNORED_BYTES = 256 << 20
_CACHES = {
    *("node_modules", ".venv", "venv", "target", "__pycache__", ".cache", ".next", ".turbo", ".gradle", ".tox"),
    *(".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".DS_Store"),
}
_WATCHED_IN_GIT = ("config", "hooks", "info")


class _Entry(NamedTuple):
    mode: int
    size: int
    changed: int  # the time of the last change, which a program cannot set back
    link: str


class Checkpoint:
    def __init__(self, repo: Repo, git: Git) -> None:
        self._repo = repo
        self._git = git
        self._root = Path(repo.location.root)
        os.makedirs(repo.location.state_folder, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix="sync-", dir=repo.location.state_folder))
        self._copies, self.rejected = self.folder / "before", self.folder / "rejected"
        try:
            self._state = GitState.of(git)
            self._entries: dict[str, _Entry] = {}
            self._entries = dict(self._walk(""))
            self._copied = set(self._copy())
        except BaseException:
            shutil.rmtree(self.folder)
            raise

    def changes(self) -> list[str]:
        """The files that were edited, made or deleted. New ones that git ignores are the program's own affair."""
        now = dict(self._walk(""))
        changed = [path for path, entry in self._entries.items() if self._differs(path, entry, now.get(path))]
        made = [path for path in now.keys() - self._entries.keys() if not stat.S_ISDIR(now[path].mode)]
        if made and not any(path.endswith((".gitignore", "info/exclude", ".git/config")) for path in changed + made):
            with suppress(GitError):  # git refuses to judge a path in a submodule
                ignored = {path for path in self._git.ignored(made) if paths.name(path) not in ALWAYS_LISTED}
                made = [path for path in made if path not in ignored or path.startswith(".git/")]
        return sorted(changed + made)

    def is_same_kind(self, path: str) -> bool:
        """Whether the file is still there, with its type and permissions."""
        try:
            return os.lstat(self._root / path).st_mode == self._entries[path].mode
        except (OSError, KeyError):
            return False

    def git_moved(self) -> bool:
        """Whether something was committed, staged or checked out."""
        return not self._state.holds(self._git)

    def restore(self) -> None:
        """Put all back. What stood there is moved to `rejected`, since a person may have been typing meanwhile."""
        lost: list[str] = []
        try:
            # A file that an ignore rule hid may only show once that rule is gone.
            for _ in range(2):
                self._put_back([path for path in self.changes() if path not in lost], lost)
            self._state.restore(self._git)
        except (OSError, GitError) as error:
            raise DocCheckError(
                f"the rollback failed ({error}); the files as they were are in {self._copies}"
            ) from None
        self.discard()
        if lost:
            raise DocCheckError(
                f"{lost[0]} was changed and cannot be restored: it was too large to copy, or unreadable"
            )

    def discard(self) -> None:
        shutil.rmtree(self._copies if self.rejected.exists() else self.folder, ignore_errors=True)

    def _put_back(self, changed: list[str], lost: list[str]) -> None:
        lost += [
            p for p in changed if p in self._entries and stat.S_ISREG(self._entries[p].mode) and p not in self._copied
        ]
        changed = [path for path in changed if path not in lost]
        now = dict(self._walk(""))
        for path in reversed(changed):
            if path in now:
                self._clear(path, now[path])
        for path in changed:
            if entry := self._entries.get(path):
                self._make(path, entry)
        for path in sorted(now.keys() - self._entries.keys(), reverse=True):
            with suppress(OSError):  # only empty folders go
                (self._root / path).rmdir()

    def _clear(self, path: str, entry: _Entry) -> None:
        if stat.S_ISDIR(entry.mode):
            shutil.rmtree(self._root / path)
        else:
            (self.rejected / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(self._root / path, self.rejected / path)

    def _make(self, path: str, entry: _Entry) -> None:
        if stat.S_ISDIR(entry.mode):
            (self._root / path).mkdir(stat.S_IMODE(entry.mode))
        elif entry.link:
            (self._root / path).symlink_to(entry.link)
        else:
            shutil.copy2(self._copies / path, self._root / path)

    def _differs(self, path: str, old: _Entry, new: _Entry | None) -> bool:
        if new is None or stat.S_ISDIR(old.mode):
            return new is None or not stat.S_ISDIR(new.mode)
        if path in self._copied and new.mode == old.mode:
            filecmp.clear_cache()  # it trusts sizes and times
            return not filecmp.cmp(self._copies / path, self._root / path, shallow=False)
        return new != old

    def _copy(self) -> Iterator[str]:
        """All the project's files, and as many ignored ones as the budget holds, smallest first."""
        budget = IGNORED_BYTES
        for path, entry in sorted(self._entries.items(), key=lambda each: each[1].size):
            budget -= 0 if path in self._repo.files else entry.size
            if stat.S_ISREG(entry.mode) and (budget >= 0 or path in self._repo.files):
                (self._copies / path).parent.mkdir(parents=True, exist_ok=True)
                with suppress(PermissionError):
                    shutil.copy2(self._root / path, self._copies / path)
                    yield path

    def _walk(self, folder: str) -> Iterator[tuple[str, _Entry]]:
        with suppress(PermissionError, FileNotFoundError):
            for item in list(os.scandir(self._root / folder)):
                path, about = paths.child(folder, item.name), item.stat(follow_symlinks=False)
                is_folder = stat.S_ISDIR(about.st_mode)
                if self._is_watched(path) and (is_folder or item.is_symlink() or stat.S_ISREG(about.st_mode)):
                    link = os.readlink(item) if item.is_symlink() else ""
                    yield path, _Entry(about.st_mode, about.st_size, 0 if link else about.st_ctime_ns, link)
                    yield from self._walk(path) if is_folder else ()

    def _is_watched(self, path: str) -> bool:
        """Caches, logs and nested work trees change by themselves, or under other people's hands."""
        folder, name = paths.parent(path), paths.name(path)
        if folder == ".git":
            return name in _WATCHED_IN_GIT
        if path in self._entries or path in self._repo.files or path in self._repo.folders or path == ".git":
            return path not in self._repo.listing.foreign or path in self._state.submodules
        is_log = name.endswith(".log") and self._repo.ignored(path)
        return not (name == ".git" or name in _CACHES or is_log or os.path.lexists(self._root / path / ".git"))
