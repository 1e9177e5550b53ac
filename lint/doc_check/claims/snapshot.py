"""The project's files, now or at a commit."""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cached_property
from typing import TypeVar

from doc_check.core import paths
from doc_check.core.errors import UnreadableError
from doc_check.core.git import blobs_of_files
from doc_check.core.text import decode
from doc_check.history.past import UNCOMMITTED
from doc_check.markdown.document import Document
from doc_check.project.project import Project

_Answer = TypeVar("_Answer")


class MissingHistoryError(Exception):
    """This clone lacks an old tree or file. The judge turns that into the verdict "unknown"."""


class Snapshot:
    """The present: the work tree, with any overlay. `at` gives the same view of a commit."""

    commit = UNCOMMITTED

    def __init__(self, project: Project) -> None:
        self.project = project
        self.repo = project.repo
        self._commits: dict[str, Snapshot] = {UNCOMMITTED: self}
        self.claimants: dict[str, Document] = {}  # by path, each file that claims have been read from

    @property
    def head(self) -> str | None:
        if not self.repo.git:
            return None
        return self.repo.git.head

    def at(self, commit: str) -> "Snapshot":
        """By a commit's full id. There is one object for each."""
        if commit not in self._commits:
            self._commits[commit] = _SnapshotAtCommit(self.project, commit, self._commits)
        return self._commits[commit]

    @property
    def files(self) -> Collection[str]:
        return self.repo.files

    @property
    def blobs(self) -> dict[str, str]:
        """At a commit, the id of each file's content, symlinks aside. The present has none."""
        return {}

    def find(self, path: str) -> str | None:
        """The real path of the file or folder so named, if there is one."""
        return self.repo.find(path)

    def is_file(self, path: str) -> bool:
        return self.repo.is_file(path)

    def is_folder(self, path: str) -> bool:
        return self.repo.is_folder(path)

    def ending_with(self, suffix: str) -> list[str]:
        """The files and folders whose path ends with these whole names."""
        return self.repo.ending_with(suffix)

    def fetch(self, files: Iterable[str]) -> None:
        """Announce what `read` will be asked for, so that git runs once for all."""

    def read(self, path: str) -> bytes | None:
        """None if there is no such file, or it is too large."""
        if self.head and path in self.repo.listing.sparse:
            return self.at(self.head).read(path)
        try:
            return self.repo.read(path)
        except UnreadableError:
            return None

    def text(self, path: str) -> str | None:
        data = self.read(path)
        if data is None:
            return None
        return decode(data)

    def document(self, path: str) -> Document | None:
        return self.project.library.get(path)

    def once(self, key: Hashable, work_out: Callable[[], _Answer]) -> _Answer:
        """An answer about this snapshot that several claims share."""
        return self.repo.once(key, work_out)


class _SnapshotAtCommit(Snapshot):
    def __init__(self, project: Project, commit: str, commits: dict[str, Snapshot]) -> None:
        super().__init__(project)
        assert self.repo.git
        self.commit = commit
        self._commits = commits
        self._git = self.repo.git
        self._contents: dict[str, bytes | None] = {}
        self._absent: set[str] = set()
        self._answers: dict[Hashable, object] = {}

    @cached_property
    def blobs(self) -> dict[str, str]:
        output, is_whole = self._git.run_on_objects("ls-tree", "-r", "-z", self.commit, stdin=b"")
        if not is_whole:
            raise MissingHistoryError
        return blobs_of_files(output, column=2)

    @property
    def files(self) -> Collection[str]:
        return self.blobs

    def find(self, path: str) -> str | None:
        if self.is_file(path) or self.is_folder(path):
            return path
        return None

    def is_file(self, path: str) -> bool:
        return bool(self._blob(path))

    def is_folder(self, path: str) -> bool:
        if self._is_in_the_log:
            return self.once(("folder", path), lambda: self.repo.history.had_folder(path, self.commit))
        return path in self.once("folders", lambda: paths.lineages(set(map(paths.parent, self.blobs))))

    def ending_with(self, suffix: str) -> list[str]:
        # Whatever a commit had is either still there or was removed, and both are indexed already.
        known = {*self.repo.ending_with(suffix), *self.repo.history.ending_with(suffix)}
        return sorted(filter(self.find, known))

    def fetch(self, files: Iterable[str]) -> None:
        wanted = {path: self._blob(path) for path in files if path not in self._contents}
        if not wanted:
            return
        found = self.repo.history.contents(wanted.values())
        for path, blob in wanted.items():
            self._contents[path] = found.get(blob)
            if blob and blob not in found:
                self._absent.add(path)

    @cached_property
    def _is_in_the_log(self) -> bool:
        """Then a question about one path is answered without listing the whole tree."""
        return self.repo.history.knows(self.commit)

    def _blob(self, path: str) -> str:
        if self._is_in_the_log and "blobs" not in vars(self):
            return self.repo.history.blob(path, self.commit)
        return self.blobs.get(path, "")

    def read(self, path: str) -> bytes | None:
        self.fetch([path])
        if path in self._absent:
            raise MissingHistoryError
        return self._contents.get(path)

    def document(self, path: str) -> Document | None:
        return self.once(("document", path), lambda: self._parse(path))

    def _parse(self, path: str) -> Document | None:
        data = self.read(path)
        if data is None:
            return None
        try:
            return self.project.library.parse(path, data)
        except UnreadableError:
            return None

    def once(self, key: Hashable, work_out: Callable[[], _Answer]) -> _Answer:
        if key not in self._answers:
            self._answers[key] = work_out()
        return self._answers[key]  # type: ignore[return-value]
