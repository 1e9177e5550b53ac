"""Since when a document has held a citation, found by reading its versions from the newest back."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.text import Source, decode
from doc_check.git.command import Git
from doc_check.history.timeline import Timeline, Version, read_blobs, timeline, timeline_of

_MOST_VERSIONS = 200  # of one document
_MOST_BRANCHES = 40
_MOST_MOVES = 4
_MOST_ORIGINS = 20
_DIGITS = str.maketrans("", "", "0123456789")


class Written(NamedTuple):
    document: Source
    line: int
    text: str  # such as `io.py:90`


class Age(NamedTuple):
    cited: str  # the commit since which the document has had the citation
    worded: str  # the one since which its whole line has read as it does now; empty if that is uncommitted


class _Steps(NamedTuple):
    """The same, as places in a timeline. The step after the last commit is the work tree."""

    cited: int
    worded: int


def ages(git: Git, citations: set[Written]) -> dict[Written, Age]:
    """An uncommitted citation has no entry, nor has one whose writing cannot be traced."""
    reader, found = _Reader(git), dict[Written, Age]()
    pending, branches = [(timeline(git), citations)], 0
    while pending:
        line, asked = pending.pop()
        by_merge = defaultdict(set)
        for each, steps in _steps(reader, line, asked).items():
            cited, worded = (line.commits[step] if step < len(line.commits) else "" for step in steps)
            outer = found.get(each)
            found[each] = Age(cited, worded if not outer or (worded and outer.worded == outer.cited) else outer.worded)
            if cited in line.merged:
                by_merge[line.merged[cited]].add(each)
        # What a merge brought in was written on its branch, against the code of that branch.
        for commits, merged in sorted(by_merge.items()):
            if (branches := branches + 1) <= _MOST_BRANCHES:
                pending.append((timeline_of(git, commits), merged))
            else:
                found = {each: age for each, age in found.items() if each not in merged}
    return found


def _steps(reader: "_Reader", line: Timeline, citations: set[Written]) -> dict[Written, _Steps]:
    """A citation that a rename or a split brought in is followed to the document where it was."""
    now, found = len(line.commits), dict[Written, _Steps]()
    origins = {each: [line.up_to(each.document.path, now)] for each in citations}
    for _ in range(_MOST_MOVES):
        reader.read(versions[-1] for many in origins.values() for versions in many if versions)
        held = ((each, versions) for each, many in origins.items() for versions in many if versions)
        holders = {each: versions for each, versions in held if reader.wordings(versions[-1], each)}
        reader.read(version for versions in holders.values() for version in versions[-_MOST_VERSIONS:])
        for each, versions in holders.items():
            found[each] = reader.extended(found.get(each, _Steps(now, now)), versions, each)
        by_step = {step: _changed_documents(line, step) for step in {found[each].cited for each in holders}}
        origins = {each: by_step[found[each].cited] for each in holders}
    return found


def _changed_documents(line: Timeline, step: int) -> list[list[Version]]:
    """The earlier versions of each document that a commit changed or deleted."""
    earlier = (line.up_to(each.path, step - 1) for each in line.changes[step] if paths.is_markdown(each.path))
    return [versions for versions in earlier if versions][:_MOST_ORIGINS]


class _Reader:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._texts: dict[str, str] = {}
        self._unnumbered: dict[Source, set[str]] = {}

    def read(self, versions: Iterable[Version]) -> None:
        blobs = read_blobs(self._git, (version.blob for version in versions if version.blob not in self._texts))
        self._texts |= {blob: decode(data) for blob, data in blobs.items()}

    def extended(self, age: _Steps, versions: list[Version], citation: Written) -> _Steps:
        wording = citation.document.line_text(citation.line).strip()
        for version in reversed(versions):
            if not (wordings := self.wordings(version, citation)):
                break
            age = _Steps(version.step, version.step if age.worded == age.cited and wording in wordings else age.worded)
        return age

    def wordings(self, version: Version, citation: Written) -> list[str]:
        """The lines of an old version that may be this citation's.

        When `:5` and `:8` became `:8` and `:11`, the old `:8` is another citation: its line is still there, renumbered.
        """
        document = citation.document
        if document not in self._unnumbered:
            self._unnumbered[document] = {line.strip().translate(_DIGITS) for line in document.lines}
        own = document.line_text(citation.line).strip()
        lines = _lines_with(self._texts.get(version.blob, ""), citation.text)
        return [line for line in lines if line == own or line.translate(_DIGITS) not in self._unnumbered[document]]


def _lines_with(text: str, citation: str) -> Iterable[str]:
    """`a.py:5` is not in `a.py:50`, nor in `a.py:5-6`."""
    end = 0
    while (start := text.find(citation, end)) >= 0:
        end = start + len(citation)
        if not re.match(r"\d|[-–]L?\d", text[end : end + 3]):
            stop = text.find("\n", end)
            yield text[text.rfind("\n", 0, start) + 1 : stop if stop >= 0 else None].strip()
