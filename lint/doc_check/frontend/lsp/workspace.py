"""One project as the editor has it: the disk, with the open buffers laid over it."""

import os
import threading
from dataclasses import dataclass

from doc_check.core.errors import DocCheckError, UnreadableError
from doc_check.core.findings import FILE_START, Finding
from doc_check.core.kinds import classify
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.files.location import Location, locate
from doc_check.files.tree import Repo
from doc_check.project.project import Project


@dataclass
class Buffer:
    uri: str
    path: str  # real, in the project
    text: str
    version: int
    saved: bool  # the text came from the disk or went there, and has not been edited since
    published: object = None  # what the editor was last told of it


class Workspace:
    def __init__(self, location: Location) -> None:
        self.location = location
        self.buffers: dict[str, Buffer] = {}  # by URI
        self.findings: dict[str, list[Finding]] = {}  # has a key for each open file of the corpus, and no other
        self.fault = ""  # why nothing can be checked
        self.is_stale = True  # the disk must be read again
        self.watcher: threading.Thread | None = None
        self._store = location.open_store()
        self._checker: Checker | None = None
        self._ignored: set[str] = set()

    @property
    def project(self) -> Project | None:
        """None after a fault."""
        if not self._checker:
            return None
        return self._checker.project

    def notice(self, changed: set[str]) -> None:
        """Take note of paths that changed on disk. With no watch, anything else may have changed too."""
        if not self.project or not self.watcher or not self.watcher.is_alive():
            self.is_stale = True
            return
        repo = self.project.repo
        # A buffer hides its own file, and the temporary file that an editor saves through is gone again.
        for path in changed.difference(repo.overlay):
            is_known = path in repo.files or path in repo.folders or path in repo.disk.touched
            if is_known or os.path.lexists(self.location.absolute(path)):
                self.is_stale = True

    def refresh(self) -> None:
        """Bring `project`, `findings` and `fault` up to date."""
        try:
            checker = self._snapshot()
            if checker is not self._checker:
                self._checker = checker
                self.findings, self.fault = self._check(checker), ""
        except Exception as error:  # not even a bug of ours may pass for a clean file
            self.fault, self._checker = str(error), None
            if not isinstance(error, DocCheckError | OSError):
                self.fault = f"internal error: {type(error).__name__}: {error}"
            # The configuration may be the fault, so go by the files that were checked, and by the names of agent files.
            checked, self.findings = self.findings, {}
            for path in self._paths:
                if path in checked or classify(path).is_checked:
                    self.findings[path] = [_not_checked(path, self.fault)]

    @property
    def _paths(self) -> set[str]:
        return {buffer.path for buffer in self.buffers.values()}

    def _snapshot(self) -> Checker:
        disk, overlay, checker = Repo(self.location), {}, self._checker
        for buffer in self.buffers.values():
            # An idle buffer must not hide that its file was deleted, or is not UTF-8.
            if not buffer.saved or is_text(disk, buffer.path):
                overlay[buffer.path] = buffer.text.encode("utf-8", "replace")
        if self.is_stale or not checker or not checker.project.repo.overlay.keys() <= overlay.keys():
            self.location = locate(self.location.root)  # HEAD may have moved
            self._ignored = set(disk.kept_out_of_git(sorted(self._paths)))
            checker = Checker.of(Project.of(Repo(self.location, store=self._store)))
            self.is_stale = False
        project, changes = checker.project, {}
        for path, data in overlay.items():
            # An overlay adds its files to the project, but opening an ignored file must not.
            if data != project.repo.overlay.get(path) and (path not in self._ignored or project.covers(path)):
                changes[path] = data
        if not changes:
            return checker
        return checker.with_changes(changes)

    def _check(self, checker: Checker) -> dict[str, list[Finding]]:
        files = sorted(path for path in self._paths if checker.project.covers(path))
        findings = {}
        if files:
            report = checker.report(Selection(files, is_by_user=False))
            for path in files:
                findings[path] = [finding for finding in report.findings if finding.path == path]
                for failure in report.failures:
                    findings[path].append(_not_checked(path, failure))
        return findings


def is_text(disk: Repo, path: str) -> bool:
    """Whether the file is there, and in UTF-8."""
    try:
        disk.read(path).decode()
    except (UnreadableError, UnicodeDecodeError):
        return False
    return True


def _not_checked(path: str, cause: str) -> Finding:
    return Finding(path, FILE_START, "not-checked", "error", f"the check is incomplete: {cause}")
