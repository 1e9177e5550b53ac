"""When a line was written, found by reading its document's versions from the newest back, through moves."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.store import Key, StoreTable
from doc_check.core.text import decode
from doc_check.history.past import UNCOMMITTED, Past
from doc_check.history.timeline import Version
from doc_check.history.wording import Line, Text

# Each bounds the reading for a line that has been there very long. It then counts as written at the bound.
MOST_VERSIONS = 200  # of one document
MOST_MOVES = 8  # from one document or branch to another
MOST_LEADS = 20  # documents that one commit changed
_READ_AHEAD = 16  # versions

_Lead = tuple[str, int]  # a document in which to look, and the commit as of which to look


class Dates(NamedTuple):
    first_written: str = UNCOMMITTED
    last_worded: str = UNCOMMITTED
    is_cut_short: bool = False  # this clone lacks what came before, so the line may be older
    reworded_in: Sequence[str] = ()  # each commit that changed its words, newest first


# By a document and the last commit that changed it: the dates of each line that was asked about.
_DATES = StoreTable[tuple[Key, str, str], dict[str, Dates]]("dates", revision=len, revive=dict)


class _Trail:
    """How far back a line has been followed."""

    def __init__(self, line: Line) -> None:
        self.line = line
        self.wording = line.text
        self.first: Version | None = None  # the oldest version that is known to have it
        self.reworded_in: list[int] = []

    def go_back(self, old: Text, new: Text, step: int) -> bool:
        """Take the wording that the line had before the commit `step`, if it was there."""
        wording = old.wording_of(self.line, new, self.wording)
        if wording is None:
            return False
        if not old.says_the_same(wording, self.wording):
            self.reworded_in.append(step)
        self.wording = wording
        return True


class Dating:
    def __init__(self, past: Past) -> None:
        self._past = past
        self._texts = {"": Text("")}  # by blob
        self._texts_now: dict[str, Text] = {}  # by path
        self._absent: set[str] = set()  # the blobs that this clone lacks

    def of(self, lines: Iterable[Line]) -> dict[Line, Dates]:
        dates, committed = {}, {}
        tree = self._past.timeline.log.tree
        for line in lines:
            dates[line] = Dates()
            if at_head := self._at_head(line):
                committed[line] = at_head
        known = self._of_committed(set(committed.values()))
        for line, at_head in committed.items():
            dates[line] = known[at_head]
            if at_head != line and not self._text(tree[at_head.path]).says_the_same(at_head.text, line.text):
                dates[line] = dates[line]._replace(last_worded=UNCOMMITTED)
        return dates

    def _at_head(self, line: Line) -> Line | None:
        """The line as HEAD has it, where it may have other words or stand in another document."""
        past, tree = self._past, self._past.timeline.log.tree
        if tree.get(line.path) and not past.is_edited(line.path):
            return line
        for path in self._sources(line.path):
            if path not in self._texts_now:
                self._texts_now[path] = Text(decode(past.work_tree.content(path) or b""))
            if wording := self._text(tree.get(path, "")).wording_of(line, self._texts_now[path], line.text):
                return Line(path, wording, line.phrase)
        return None

    def _sources(self, document: str) -> Iterable[str]:
        """Where an uncommitted line may have come from. Most stand in their own document, so the rest can wait."""
        yield document
        yield from _likeliest_first(self._past.edited_documents)[:MOST_LEADS]

    def _of_committed(self, lines: set[Line]) -> dict[Line, Dates]:
        past = self._past
        rows, trails = {}, []
        for line in lines:
            if line.path not in rows:
                rows[line.path] = past.store.one(_DATES, (past.extent, line.path, past.last_change(line.path)), dict)
            if _key(line) not in rows[line.path]:
                trails.append(_Trail(line))
        self._trace(trails)
        for trail in trails:
            rows[trail.line.path][_key(trail.line)] = self._dates(trail)
        return {line: Dates(*rows[line.path][_key(line)]) for line in lines}

    def _dates(self, trail: _Trail) -> Dates:
        timeline, git = self._past.timeline, self._past.git
        ids, first = timeline.log.ids, trail.first
        if not first or not git:  # this clone lacks the document's own content
            return Dates(ids[-1], ids[-1], True)
        is_cut_short = git.shallow
        if parents := timeline.log.parents[first.step]:
            is_cut_short = timeline.log.is_cut_short or timeline.blob(first.path, parents[0]) in self._absent
        reworded_in = [ids[step] for step in trail.reworded_in]
        last_worded = ids[first.step]
        if reworded_in:
            last_worded = reworded_in[0]
        return Dates(ids[first.step], last_worded, is_cut_short, reworded_in)

    def _trace(self, trails: list[_Trail]) -> None:
        """Follow each line back through its document, and then to where a rename, a split or a merge took it from."""
        timeline = self._past.timeline
        arrivals: dict[_Lead, list[_Trail]] = defaultdict(list)
        for trail in trails:
            if trail.wording in self._text(timeline.blob(trail.line.path, timeline.head)).lines:
                arrivals[trail.line.path, timeline.head].append(trail)
        for _ in range(MOST_MOVES):
            beginnings: dict[Version, list[_Trail]] = defaultdict(list)
            for (path, tip), arrived in arrivals.items():
                for trail, first in self._follow(arrived, path, tip):
                    trail.first = first
                    beginnings[first].append(trail)
            arrivals = defaultdict(list)
            for first, begun in beginnings.items():
                leads = self._leads(first)
                self._read(leads.values())
                for trail in begun:
                    for lead, blob in leads.items():
                        if trail.go_back(self._texts[blob], self._texts[first.blob], first.step):
                            arrivals[lead].append(trail)
                            break

    def _follow(self, trails: list[_Trail], path: str, tip: int) -> Iterable[tuple[_Trail, Version]]:
        """Each trail with the oldest of the versions in a row that have its line. The newest has them all."""
        timeline = self._past.timeline
        steps = timeline.steps(path, tip)[::-1][:MOST_VERSIONS]
        by_wording = defaultdict(list)
        for trail in trails:
            by_wording[trail.wording].append(trail)
        newer = timeline.version(path, steps[0])
        for index in range(1, len(steps)):
            if not by_wording:
                return
            older = timeline.version(path, steps[index])
            if older.blob not in self._texts:
                self._read(timeline.version(path, step).blob for step in steps[index : index + _READ_AHEAD])
            old = self._texts[older.blob]
            for wording in set(by_wording) - old.lines:
                for trail in by_wording.pop(wording):
                    if trail.go_back(old, self._text(newer.blob), newer.step):
                        by_wording[trail.wording].append(trail)
                    else:
                        yield trail, newer
            newer = older
        for remaining in by_wording.values():
            for trail in remaining:
                yield trail, newer

    def _leads(self, first: Version) -> dict[_Lead, str]:
        """The same document on a merged branch, and then each that the commit changed or deleted, with their blobs."""
        timeline = self._past.timeline
        if not timeline.log.parents[first.step]:
            return {}
        parent, *merged = timeline.log.parents[first.step]
        others = []
        for path in timeline.changes(first.step):
            if paths.is_markdown(path) and path != first.path and timeline.log.touched[path][0] < first.step:
                others.append(path)
        # A document that was moved whole has its name still, however many others moved with it.
        others = sorted(_likeliest_first(others), key=lambda path: not _ends_alike(path, first.path))
        leads = {}
        for tip in merged:
            leads[first.path, tip] = timeline.blob(first.path, tip)
        for path in others[:MOST_LEADS]:
            leads[path, parent] = timeline.blob(path, parent)
        return leads

    def _text(self, blob: str) -> Text:
        if blob not in self._texts:
            self._read([blob])
        return self._texts[blob]

    def _read(self, blobs: Iterable[str]) -> None:
        """One that is too large, or not in this clone, counts as empty."""
        unread = [blob for blob in blobs if blob not in self._texts]
        contents = self._past.contents(unread)
        for blob in unread:
            self._texts[blob] = Text(decode(contents.get(blob) or b""))
            if blob not in contents:
                self._absent.add(blob)


def _key(line: Line) -> str:
    return f"{line.phrase}\n{line.text}"


def _likeliest_first(documents: Iterable[str]) -> list[str]:
    """Text moves out of the files near the root far more often than out of deep ones."""
    return sorted(documents, key=paths.by_depth)


def _ends_alike(one: str, other: str) -> bool:
    names = 1
    if paths.name(one) in ("SKILL.md", "README.md"):
        names = 2
    return one.split("/")[-names:] == other.split("/")[-names:]
