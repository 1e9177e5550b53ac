"""Where the project is."""

import os
from contextlib import suppress
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.config.files import PYPROJECT, has_our_table, is_like_own_file
from doc_check.core.errors import DocCheckError
from doc_check.core.git import Git, GitError
from doc_check.core.kinds import MEMORY_MOUNT, is_mounted
from doc_check.core.store import Store

STATE_FOLDER = ".doc-check-cache"


class Location(NamedTuple):
    root: str  # absolute, with no symlink
    git: Git | None
    git_fault: str = ""  # why git is of no use although there is a `.git`
    memory: str | None = None  # the real path of the auto-memory's folder, when it is mounted at MEMORY_MOUNT

    @property
    def state_folder(self) -> str:
        """Where caches and undo records go."""
        if self.git:
            return os.path.join(self.git.directory, "doc-check")
        return os.path.join(self.root, STATE_FOLDER)

    def make_state_folder(self) -> str:
        """Call this before writing there. What it holds quotes documents, so it is private and ignores itself."""
        folder = self.state_folder
        if os.path.islink(folder):
            raise DocCheckError(f"{folder} is a symlink, and doc-check keeps private text there; remove it")
        os.makedirs(folder, 0o700, exist_ok=True)
        with suppress(PermissionError):  # another user made it
            os.chmod(folder, 0o700)
        if not self.git:
            with suppress(FileExistsError), open(os.path.join(folder, ".gitignore"), "x", encoding="utf-8") as file:
                file.write("*\n")
        return folder

    def open_store(self) -> Store:
        """The one on disk. Outside git there is no folder that a copy of the project would leave behind, so none."""
        if self.git:
            return Store(os.path.join(self.state_folder, "store"))
        return Store()

    def relative(self, argument: str) -> str:
        """The project path of a path that the user gave. A symlink keeps its own name."""
        folder, name = os.path.split(os.path.abspath(argument))
        for absolute in os.path.join(os.path.realpath(folder), name), os.path.realpath(argument):
            if (path := self.inside(absolute)) is not None:
                return path
        raise DocCheckError(f"{argument} is outside the project at {self.root}")

    def read_argument(self, argument: str) -> tuple[str, bytes]:
        """The name for reports, and the content, of a file that the user gave. It may be anywhere."""
        try:
            with open(argument, "rb") as file:
                return self.inside(os.path.realpath(argument)) or argument, file.read()
        except OSError as error:
            raise DocCheckError(f"{argument}: {error.strerror}") from None

    def absolute(self, path: str) -> str:
        if self.memory and paths.is_within(path, MEMORY_MOUNT):
            return self.memory + path.removeprefix(MEMORY_MOUNT)
        return f"{self.root}/{path}"

    def shown(self, path: str) -> str:
        """A file of the auto-memory goes by its absolute path, since the path that mounts it opens nothing."""
        if is_mounted(path):
            return self.absolute(path)
        return path

    def inside(self, absolute: str) -> str | None:
        """The project path of an absolute one, if it has any."""
        if self.memory and (path := _below(self.memory, absolute)) is not None:
            return f"{MEMORY_MOUNT}/{path}".rstrip("/")
        return _below(self.root, absolute)


def _below(folder: str, absolute: str) -> str | None:
    if absolute == folder:
        return ""
    prefix = os.path.join(folder, "")
    if not absolute.startswith(prefix):
        return None
    return absolute[len(prefix) :].replace(os.sep, "/")


def locate(start: str = ".", fallback: str | None = None) -> Location:
    """The git work tree around the folder `start`; else the nearest configured one; else `fallback` or `start`."""
    start = os.path.realpath(start)
    try:
        git = Git.containing(start)
        return Location(git.root, git)
    except GitError as error:
        fault = str(error)
    folders = [start]
    while (above := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(above)
    for folder in folders:
        if os.path.exists(os.path.join(folder, ".git")):
            return Location(folder, None, fault)
    for folder in folders:
        if _has_config(folder):
            return Location(folder, None)
    return Location(os.path.realpath(fallback or start), None)


def _has_config(folder: str) -> bool:
    pyproject = os.path.join(folder, PYPROJECT)
    with suppress(OSError):
        if any(map(is_like_own_file, os.listdir(folder))):
            return True
        if os.path.isfile(pyproject):
            with open(pyproject, encoding="utf-8", errors="replace") as file:
                return has_our_table(file.read())
    return False
