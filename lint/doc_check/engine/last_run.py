"""What the last run of the same request saw and found, and how much of that still stands.

This module is all that a run loads of the engine when nothing has changed, so it imports little.
"""

import os
import sys
import time
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from doc_check.core import paths
from doc_check.core.config.files import OWN_FILE, PYPROJECT
from doc_check.core.findings import Report, RuleCount, finding_from_row
from doc_check.core.git import Git
from doc_check.core.store import Key, Store, StoreTable, digest
from doc_check.files.listing import ask_git
from doc_check.files.location import Location
from doc_check.files.stamps import stamp
from doc_check.files.subjects import ANY_EDIT_TO_MARKDOWN, touched_by_edit

if TYPE_CHECKING:
    from doc_check.files.tree import Repo

# What, besides HEAD, decides the history that git can show, and which files it ignores or filters.
_GIT_FILES = ("shallow", "objects/pack", "info/grafts", "info/exclude", "info/attributes", "config")
WHOLE_PROJECT = ""  # stands for a document, to note what is read for none in particular
_PRIVATE_FINDINGS = "findings.jsonl"  # of the audit, in the state folder


class _Seen(NamedTuple):
    started: int  # when, which also tells whether the rows of its documents belong to it
    head: str | None
    listing: str  # a digest
    stamps: dict[str, int]  # by project path
    shapes: dict[str, str]  # of the paths that it looked at, other than listed regular files
    outside: dict[str, int]  # stamps by absolute path: of the rules' code, git's files and those that options named
    subjects: list[str]  # all that its rules drew on, Markdown aside
    report: list[Any]


_SEEN = StoreTable[Key, _Seen]("last run", revive=lambda row: _Seen(*row))
# Of each source file that was edited, by path and stamp. At its next edit, only the changed lines count.
_TEXTS = StoreTable[tuple[str, int], bytes](
    "edited code", flatten=lambda data: data.decode("latin-1"), revive=lambda text: text.encode("latin-1")
)
_DOCUMENTS = StoreTable[Key, tuple[int, Mapping[str, Any]]]("documents of the last run", revive=tuple)


def is_git_setting(path: str) -> bool:
    """An edit to such a file changes what is known of other files."""
    return paths.name(path) in (".gitignore", ".gitattributes")


class LastRun:
    def __init__(self, location: Location, git: Git, store: Store, request: object) -> None:
        """Make it before the run reads anything: a file that changes from then on counts as changed next time.

        `request` is whatever selects the report, such as the named files.
        """
        self._location = location
        self._git = git
        self._store = store
        self._started = time.time_ns()
        self._key = ascii((sys.path, git.root, request))
        self._seen = store.get(_SEEN, self._key)
        if self._seen and not self._are_unchanged("", self._seen.outside):
            self._seen = None
        self._has_same_files = False

    def report(self) -> Report | None:
        """Its report, if nothing at all has changed."""
        seen = self._seen
        if not seen or seen.head != self._git.head or not self._are_unchanged(f"{self._git.root}/", seen.stamps):
            return None
        if digest(ask_git(self._git)).hex() != seen.listing:
            return None
        return _revived(seen.report)

    def report_despite(self, touched: set[str] | None, repo: "Repo") -> Report | None:
        """Its report, if only code has been edited since, and nothing in that which it drew on."""
        seen = self._seen
        if not seen or touched is None or ANY_EDIT_TO_MARKDOWN in touched or not touched.isdisjoint(seen.subjects):
            return None
        stamps = {path: repo.disk.stamp(path) for path in seen.stamps}
        self._store.put(_SEEN, self._key, seen._replace(stamps=stamps))
        return _revived(seen.report)

    def documents(self) -> Mapping[str, Any]:
        """What it kept of each document."""
        kept = self._seen and self._store.get(_DOCUMENTS, self._key)
        if kept and self._seen and kept[0] == self._seen.started:
            return kept[1]
        return {}

    def touched(self, repo: "Repo") -> set[str] | None:
        """The subjects that edits have changed. None if more has changed: HEAD, the index, or which paths exist."""
        seen = self._seen
        if not seen or seen.head != self._git.head or digest(repo.git_listing).hex() != seen.listing:
            return None
        touched = set()
        for path, number in seen.stamps.items():
            if repo.disk.stamp(path) == number:
                continue
            if is_git_setting(path) or not repo.disk.has_shape(path, seen.shapes.get(path, "file")):
                return None
            old, new = self._store.get(_TEXTS, (path, number)), None
            if not paths.is_markdown(path):
                new = repo.content(path)
            if new is not None:
                self._store.put(_TEXTS, (path, repo.disk.stamp(path)), new)
            touched |= touched_by_edit(path, old, new)
        self._has_same_files = True
        return touched

    def keep(self, report: Report, documents: Mapping[str, Any], repo: "Repo", other_files: Iterable[str]) -> None:
        """`other_files` are the code that ran and those that options named. Saving the store writes it all."""
        looked_at, shapes = {*repo.files, *repo.disk.touched}, repo.disk.shapes(repo.files)
        outside = {os.path.join(self._git.common_directory, name) for name in _GIT_FILES}
        outside.add(os.path.join(self._location.state_folder, _PRIVATE_FINDINGS))
        outside.update(map(os.path.realpath, other_files), filter(os.path.isabs, sys.path))
        if self._seen:
            outside.update(self._seen.outside)
        if self._seen and self._has_same_files:  # the documents that were not judged again still depend on these
            looked_at.update(self._seen.stamps)
            for path, shape in self._seen.shapes.items():
                shapes[path] = max(shape, shapes.get(path, ""), key=len)  # a folder's may have its names

        outside_stamps = {}
        for path in outside:
            if (number := stamp(path, self._started)) is None:
                return
            outside_stamps[path] = number
        # Rules search the whole work tree, so every file counts. Documents change most often, so they come first.
        in_project = sorted(looked_at, key=paths.is_markdown, reverse=True)
        stamps = {path: repo.disk.stamp(path) for path in in_project}
        listing = digest(repo.git_listing).hex()
        subjects = _all_subjects(documents, repo.subjects.by_document[WHOLE_PROJECT])
        seen = _Seen(self._started, self._git.head, listing, stamps, shapes, outside_stamps, subjects, list(report))
        self._store.put(_SEEN, self._key, seen)
        self._store.put(_DOCUMENTS, self._key, (self._started, documents))

    def _are_unchanged(self, folder: str, stamps: dict[str, int]) -> bool:
        return all(stamp(folder + path, self._started) == number for path, number in stamps.items())


def _revived(row: list[Any]) -> Report:
    files, findings, counts, *rest = row
    return Report(files, list(map(finding_from_row, findings)), [RuleCount(*count) for count in counts], *rest)


def _all_subjects(documents: Mapping[str, Any], of_project: set[str]) -> list[str]:
    subjects = {OWN_FILE, PYPROJECT, *of_project}
    for group in "text", "claims":
        for _, of_document, *_ in documents[group].values():
            subjects.update(of_document)
    subjects.update(*documents["bundles"].values())
    return [subject for subject in subjects if not paths.is_markdown(subject)]
