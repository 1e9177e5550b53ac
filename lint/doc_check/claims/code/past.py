"""Where the code had what it has lost, and when that went.

What the code lacks now can only stand on a line that is gone. So of an old file, only those lines are indexed.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from doc_check.claims.code.files import LARGEST_HANDWRITTEN, CodeFile, Place, code_in, is_own
from doc_check.claims.code.present import present_code
from doc_check.claims.code.search import Search, WordIndex
from doc_check.claims.snapshot import MissingHistoryError, Snapshot
from doc_check.core import paths
from doc_check.core.store import Key, StoreTable
from doc_check.core.text import words_in
from doc_check.history.past import UNCOMMITTED

RECENT_VERSIONS = 300  # of files, which are searched for the subject of a line that is not committed yet
_MOST_MOVES = 5  # of a definition from file to file that are followed
_FILES_HELD = 200

_DEFINERS = StoreTable[Key, list[str]]("old definers")  # by commit, search and subject
_EDITED = StoreTable[Key, list[str]]("edited code files")  # by HEAD and the state of the code
# A commit, and at least the words that the changes before it took from the code, between spaces.
_LOST_LATELY = StoreTable[Key, list[str]]("words lost lately")
_Version = tuple[str, str]  # a path and a blob


class Loss(NamedTuple):
    commit: str
    old: CodeFile  # the last version of the last file to have the subject
    new: CodeFile
    files: list[str]  # each that had it in turn


class _ReplacedBlob(NamedTuple):
    path: str
    old: str  # blobs
    new: str
    parent: int  # the last commit to have the old one


def past_code(snapshot: Snapshot) -> "PastCode":
    now = snapshot.at(UNCOMMITTED)
    return now.once("past code", lambda: PastCode(now))


class PastCode:
    """Ask only about subjects that the code lacks now."""

    def __init__(self, now: Snapshot) -> None:
        self._now = now
        self._past = now.repo.history.past
        self._lost = WordIndex()
        self._lost_lines: dict[str, bytes] = defaultdict(bytes)  # by path, so that none is indexed twice
        self._indexed: set[_Version] = set()
        # These two are by the choice of files, which most searches share.
        self._indexed_steps: dict[object, list[int]] = defaultdict(list)
        self._expected_steps: dict[object, set[int]] = defaultdict(set)
        self._lacking: set[_Version] = set()  # in this clone
        self._files: dict[_Version, CodeFile] = {}

    def expect(self, search: Search, then: Snapshot) -> None:
        """Reading a file's versions for many commits at once is far quicker than for one after another."""
        self._expected_steps[search.may_define].add(self._past.timeline.numbers[then.commit])

    def definitions(self, search: Search, subject: str, then: Snapshot) -> list[Place]:
        """In the project's own files at that commit, those nearest to the root first."""
        past, timeline = self._past, self._past.timeline
        step, key = timeline.numbers[then.commit], (past.extent, then.commit, search.name, subject)
        known = past.store.get(_DEFINERS, key)
        if not known:
            self.expect(search, then)
            self._index_expected(search.may_define)
        files = known or search.suspects(subject, self._lost.files_with)
        files = sorted(filter(search.may_define, files), key=paths.by_depth)
        places = []
        for file in self._read([(path, timeline.blob(path, step)) for path in files]):
            if place := search.definition(subject, file):
                places.append(place)
        if places and not known:
            past.store.put(_DEFINERS, key, [place.file.path for place in places])
        # A mirror may lack a few large files for good, but a partial clone lacks whatever is old.
        is_partial = past.git and past.git.partial_packs
        if not places and is_partial and any(timeline.blob(path, step) == blob for path, blob in self._lacking):
            raise MissingHistoryError
        return places

    def last_seen(self, search: Search, subject: str) -> str | None:
        """HEAD or a recent commit, at which the project defined the subject."""
        self._index(self._edited_versions)
        commits = dict.fromkeys(self._edited_versions, self._now.head)
        if any(search.suspects(subject, self._lately)):
            for change in self._replaced_blobs(0):
                commits.setdefault((change.path, change.old), self._past.timeline.log.ids[change.parent])
            self._index(commits)
        files = set(search.suspects(subject, self._lost.files_with))
        for version, commit in commits.items():
            if version[0] in files and search.definition(subject, self._read([version])[0]):
                return commit
        return None

    def loss(self, search: Search, subject: str, path: str, then: Snapshot) -> Loss:
        """When a subject left the file that had it then, or the one to which it was moved."""
        files, commit = [path], then.commit
        for _ in range(_MOST_MOVES):
            commit, old, new = self._loss_in(search, subject, files[-1], commit)
            if commit == UNCOMMITTED:
                break
            places = self.definitions(search, subject, self._now.at(commit))
            if not places:
                break
            files.append(places[0].file.path)
        return Loss(commit, old, new, files)

    def _loss_in(self, search: Search, subject: str, path: str, commit: str) -> tuple[str, CodeFile, CodeFile]:
        timeline = self._past.timeline
        since, main_line = timeline.numbers[commit], timeline.log.main_line
        # What was written on a branch may be lost in the very merge, which is the next commit of the main line.
        merge = main_line[bisect_left(main_line, since)]
        steps = sorted({since, merge, *(step for step in timeline.steps(path) if step > since)})

        def version(step: int) -> CodeFile:
            return self._read([(path, timeline.blob(path, step))])[0]

        first_without = bisect_left(steps, True, 1, key=lambda step: not any(search.uses(subject, version(step))))
        old = version(steps[first_without - 1])
        if first_without < len(steps):
            return timeline.log.ids[steps[first_without]], old, version(steps[first_without])
        return UNCOMMITTED, old, present_code(self._now).file(path)

    @cached_property
    def _edited_versions(self) -> list[_Version]:
        """HEAD's version of each own file that differs now."""
        past, repo = self._past, self._now.repo
        with repo.subjects.unnoted():  # the judge notes the words that matter
            edited = past.store.one(
                _EDITED, (self._now.head, repo.code_state.state), lambda: past.edited("code", is_own)
            )
        return [(path, past.timeline.log.tree[path]) for path in edited]

    def _replaced_blobs(self, since: int) -> list[_ReplacedBlob]:
        """What the latest commits replaced, newest first."""
        timeline = self._past.timeline
        found: list[_ReplacedBlob] = []
        for step, parent in pairwise(reversed(timeline.log.main_line[-RECENT_VERSIONS:])):
            if step <= since or len(found) >= RECENT_VERSIONS:
                break
            for path, new in timeline.changes(step).items():
                if is_own(path) and (old := timeline.blob(path, parent)):
                    found.append(_ReplacedBlob(path, old, new, parent))
        return found

    def _lately(self, word: bytes) -> list[str]:
        """An index with one entry, which stands for all the recent versions."""
        if f" {word.decode()} " in self._words_lost_lately:
            return ["recent versions"]
        return []

    @cached_property
    def _words_lost_lately(self) -> str:
        past, log = self._past, self._past.timeline.log
        commit, words = past.store.get(_LOST_LATELY, past.extent) or ["", ""]
        if commit == log.ids[-1]:
            return words
        since = past.timeline.numbers.get(commit, 0)
        if not since or since not in log.main_line[-RECENT_VERSIONS:]:
            since, words = 0, ""
        lost = set(words.encode().split())
        for change in sorted(self._replaced_blobs(since)):
            contents = past.contents([change.old, change.new])
            lines = _lines(change.path, contents.get(change.old)) - _lines(change.path, contents.get(change.new))
            lost.update(words_in(b" ".join(lines)))
        words = b" ".join([b"", *lost, b""]).decode()
        past.store.put(_LOST_LATELY, past.extent, [log.ids[-1], words])
        return words

    def _index_expected(self, is_wanted: Callable[[str], bool]) -> None:
        """Of a commit, only the files in which it differs from the nearest one that is indexed."""
        timeline, indexed = self._past.timeline, self._indexed_steps[is_wanted]
        versions = set()
        if not indexed:
            versions.update(self._edited_versions)
            indexed.append(timeline.head)
        for step in sorted(self._expected_steps.pop(is_wanted).difference(indexed), reverse=True):
            nearest = min(indexed, key=lambda other: abs(other - step))
            for path in filter(is_wanted, timeline.changed_between(step, nearest)):
                versions.add((path, timeline.blob(path, step)))
            indexed.append(step)
        self._index(versions)

    def _index(self, versions: Iterable[_Version]) -> None:
        blobs_by_path = defaultdict(list)
        for path, blob in sorted(set(versions) - self._indexed):
            self._indexed.add((path, blob))
            if blob:
                blobs_by_path[path].append(blob)
        for path, blobs in blobs_by_path.items():
            contents = self._past.contents(blobs)
            lines = set()
            for blob in blobs:
                lines.update(_lines(path, contents.get(blob)))
                if blob not in contents:
                    self._lacking.add((path, blob))
            if path in self._now.files:
                with self._now.repo.subjects.unnoted():  # this only spares work; no answer rests on it
                    lines.difference_update(code_in(path, self._now.read(path)).split(b"\n"))
            lines.difference_update(self._lost_lines[path].split(b"\n"))
            new = b"\n".join([b"", *lines])
            self._lost_lines[path] += new
            self._lost.add(path, new)

    def _read(self, versions: list[_Version]) -> list[CodeFile]:
        if len(self._files) > _FILES_HELD:
            self._files.clear()
        unread = [version for version in versions if version not in self._files]
        contents = self._past.contents(blob for _, blob in unread)
        for path, blob in unread:
            self._files[path, blob] = CodeFile(path, _handwritten(contents.get(blob)))
        return [self._files[version] for version in versions]


def _handwritten(data: bytes | None) -> bytes:
    if data and len(data) <= LARGEST_HANDWRITTEN:
        return data
    return b""


def _lines(path: str, data: bytes | None) -> set[bytes]:
    return set(code_in(path, _handwritten(data)).split(b"\n"))
