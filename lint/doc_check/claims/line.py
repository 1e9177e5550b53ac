"""Cited lines, such as `io.py:90`, hold the code that they held when the citation was written."""

import re
from collections.abc import Iterator

from doc_check.claims.model import Claim, Fault
from doc_check.claims.snapshot import Snapshot
from doc_check.claims.targets import AboutAFile, claim_of, reference_of
from doc_check.core.store import by_content
from doc_check.core.text import Source, plural
from doc_check.files.reference_index import references_of
from doc_check.markdown.document import Document
from doc_check.markdown.prose.sentences import sentence_around
from doc_check.markdown.references.model import Piece, Reference

_SUBSTANTIAL = 20  # characters; shorter text, such as `return None`, may recur by chance
_WINDOWS = (0, 0), (0, 1), (1, 0), (0, 3), (3, 0), (3, 3), (8, 8)  # lines of context above and below
_MOST_STRETCH = 1.5  # of a range whose ends were found; past it, other code has come between them, or most has gone
_LINE_NUMBER = r"(?<![C\d])\d+"  # not the column in `L5C2`
_IN_LABEL = r"(?:[:#]L?|\bL|\blines? )(\d+)(?:[-–]L?(\d+))?[`*)]*\Z"
_CITED_FILE = r"(?<![\w./-])[\w./-]++[:#]L?\d[\w-]*"
_NAME = r"(?a)(?<=`)\w{4,}|\b(?:\w+_\w+|[A-Za-z][a-z]+[A-Z]\w*)"


class Lines(AboutAFile):
    name = "citation of lines"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        for each in references_of(document):
            # In a command, such as one that runs a single test, the number is a sample.
            if each.lines and not each.is_example and each.kind not in ("script", "argument"):
                yield claim_of(each, each.lines._replace(start=each.start))

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        """Only the file as it was can tell what was meant, so `loss` decides for every file that exists."""
        return not self._file(claim, snapshot).text

    def held(self, claim: Claim, then: Snapshot) -> bool:
        first, last = line_ends(claim.subject)
        return 0 < first <= last <= len(self._file(claim, then).lines)

    def last_seen(self, claim: Claim, now: Snapshot) -> str | None:
        return None  # an uncommitted citation is of the file as it is now

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        old, new = self._file(claim, then), self._file(claim, now)
        place = line_ends(claim.subject)
        first, last = _relocated(old, new, place[0]), _relocated(old, new, place[1])
        if not first or not last or first > last:
            return self.fault(claim, now)
        reference = reference_of(claim, now)
        # A table that was made again cites the new place in another row, and this row has a new meaning.
        citation = reference.path, (first, last)
        document = now.claimants[claim.path]
        is_cited_since = citation in _cited(document) and citation not in _cited(then.document(claim.path) or document)
        if (first, last) == place or is_cited_since:
            return None
        before, *after = re.split(_LINE_NUMBER, claim.subject)
        spelled = before
        for number, text in zip((first, last), after, strict=False):
            spelled += f"{number}{text}"
        message = f"the code at line {claim.subject} of `{new.path}` has moved to {spelled} since {then.commit[:7]}"
        shorter, longer = sorted([place[1] - place[0] + 1, last - first + 1])
        if longer > shorter * _MOST_STRETCH or _names_other_code(reference, claim, new, range(first, last + 1)):
            return Fault(message, successor=spelled)
        return Fault(message, successor=spelled, edits=_edits(reference, spelled))

    def fault(self, claim: Claim, now: Snapshot) -> Fault | None:
        file = self._file(claim, now)
        if max(line_ends(claim.subject)) <= len(file.lines):
            return None
        return Fault(f"`{file.path}` has {plural(len(file.lines), 'line')}, so line {claim.subject} is past its end")

    def _file(self, claim: Claim, snapshot: Snapshot) -> Source:
        """With no indentation, which a move into or out of a block would change. Empty unless one file is meant."""
        found = self.cites(claim, snapshot)
        if len(found) != 1:
            return Source("", "")
        return snapshot.once(("stripped", found[0]), lambda: _stripped(found[0], snapshot.text(found[0]) or ""))


def _stripped(path: str, text: str) -> Source:
    lines = [f"{line.strip()}\n" for line in Source(path, text).lines]
    return Source(path, "".join(lines))


def line_ends(numbers: str) -> tuple[int, int]:
    found = re.findall(_LINE_NUMBER, numbers)
    return int(found[0]), int(found[-1])


def _relocated(old: Source, new: Source, line: int) -> int | None:
    """Where a line is now. None when it was edited or deleted, or could be in more than one place."""
    places = set()
    for above, below in _WINDOWS:
        top = max(1, line - above)
        window = old.text_of(range(top, line + below + 1))
        is_telling = len(window) > _SUBSTANTIAL or window.strip() != old.line_text(line) or window == old.text
        if is_telling and _only_place(old, window) and (found := _only_place(new, window)):
            places.add(found + line - top)
    if len(places) == 1:
        return places.pop()
    return None


def _only_place(file: Source, lines: str) -> int | None:
    """The line at which these lines start, when they stand there and nowhere else."""
    text = f"\n{file.text}"
    start = text.find(f"\n{lines}")
    if start < 0 or text.find(f"\n{lines}", start + 1) >= 0:
        return None
    return file.line_at(start)


@by_content
def _cited(document: Document) -> set[tuple[str, tuple[int, int]]]:
    cited = set()
    for reference in references_of(document):
        if reference.lines:
            cited.add((reference.path, line_ends(reference.lines.text)))
    return cited


def _names_other_code(reference: Reference, claim: Claim, file: Source, lines: range) -> bool:
    """Whether the sentence names things of that file, and none is in these lines. Then the citation was never right."""
    assert reference.block
    before, after = sentence_around(reference.block, claim.start, claim.end)
    sentence = re.sub(_CITED_FILE, "", before + reference.source.text[claim.start : claim.end] + after)
    names = [name for name in re.findall(_NAME, sentence) if name in file.text]
    return bool(names) and not any(name in file.text_of(lines) for name in names)


def _edits(reference: Reference, spelled: str) -> tuple[Piece, ...]:
    numbers, label = reference.lines, reference.label
    assert numbers
    if re.match(r",\d", reference.source.text[numbers.end : numbers.end + 2]):
        return ()  # of a list such as `:5,9`, only the first number is understood
    edits = [Piece(spelled, numbers.start, numbers.end)]
    if label and (shown := re.search(_IN_LABEL, label.text)):  # a link's text often repeats the numbers
        for group, old, new in zip((1, 2), line_ends(numbers.text), line_ends(spelled), strict=True):
            if shown[group] == str(old):
                edits.append(Piece(str(new), label.start + shown.start(group), label.start + shown.end(group)))
    return tuple(edits)


LINES = Lines()
