"""Copies of one statement that differ in a value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from doc_check.core import words
from doc_check.facts.audience import Audience
from doc_check.facts.differences import Difference, difference
from doc_check.facts.model import Excerpt
from doc_check.facts.stance import block_at, is_of_today
from doc_check.facts.statements import Statement, statements
from doc_check.facts.subjects import are_alike, file_subject, particular_words, subject
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.prose.orders import Force, strongest_order
from doc_check.store import by_content

END_WORDS = 4  # one change leaves this many words intact at one end of all but the shortest statements
MOST_WORDINGS = 8  # that start or end alike; more are filled-in forms, and to compare them all would be quadratic
MOST_PLACES = 4  # of one wording
MOST_CHANGED_WORDS = 8
LONGEST_STATEMENT = 120  # words
FEWEST_SHARED_WORDS = 4  # that make two statements one, with no label and nothing else to go by
MOST_LINES_APART = 8  # in near copies: four lines, each in two wordings
SUBSECTION_LEVEL = 3  # under one `##`, the `###` sections are mostly cases of one kind
FEWEST_NEIGHBOUR_WORDS = 4  # for an identical neighbour to show a copy
_IN_A_CONDITION = re.compile(r"(?i)\W*(?:if|when|unless|once)\b[^,:]*\Z")


class _Place(NamedTuple):
    document: Document
    position: int

    @property
    def statement(self) -> Statement:
        return statements(self.document)[self.position]

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.document, self.statement.start, self.statement.end)


@by_content
def _ends(document: Document) -> dict[str, list[int]]:
    """The positions of the statements, by their first words and by their last."""
    found = defaultdict(list)
    for position, statement in enumerate(statements(document)):
        for end in _ends_of(statement.key):
            found[end].append(position)
    return dict(found)


def _ends_of(key: str) -> list[str]:
    tokens = key.split()
    if not 2 <= len(tokens) <= LONGEST_STATEMENT:
        return []
    width = max(1, min(END_WORDS, (len(tokens) - 1) // 2))
    ends = [f"{' '.join(tokens[:width])} …", f"… {' '.join(tokens[-width:])}"]
    if width < END_WORDS < len(tokens):  # its copy may have grown by an item, and have the full width
        ends.append(f"{' '.join(tokens[:END_WORDS])} …")
    return ends


class Copies:
    def __init__(self, project: Project, audience: Audience, documents: Sequence[Document]) -> None:
        self._project = project
        self._audience = audience
        self._documents = documents
        self._keys: dict[Document, set[str]] = {}

    def differences(self, named: Sequence[Document]) -> Iterator[Difference]:
        """Those that have a copy in one of the named documents."""
        seen = set()
        for end in dict.fromkeys(end for document in named for end in _ends(document)):
            wordings = self._wordings(end)
            for pair in combinations(sorted(wordings), 2):
                if pair not in seen and _share_most_words(*pair):
                    seen.add(pair)
                    yield from self._between(wordings[pair[0]], wordings[pair[1]])

    def _between(self, ours: list[_Place], theirs: list[_Place]) -> Iterator[Difference]:
        for one, other in product(ours, theirs):
            found = difference(one.excerpt, other.excerpt) if self._may_be_one(one, other) else None
            if found and self._are_one(one, other, found) and not self._is_in_a_series(one, other):
                yield found

    def _is_in_a_series(self, one: _Place, other: _Place) -> bool:
        """A statement with three values is a form that was filled in, as for each of three services."""
        for place in one, other:
            for end in _ends_of(place.statement.key):
                for key, places in self._wordings(end).items():
                    is_third = key not in (one.statement.key, other.statement.key)
                    if is_third and difference(place.excerpt, places[0].excerpt):
                        return True
        return False

    @cached_property
    def _by_end(self) -> dict[str, list[Document]]:
        by_end = defaultdict(list)
        for document in self._documents:
            for end in _ends(document):
                by_end[end].append(document)
        return by_end

    def _wordings(self, end: str) -> dict[str, list[_Place]]:
        """The statements that start or end alike, each with the places that have it."""
        documents = self._by_end.get(end, [])
        if len(documents) == 1 and len(_ends(documents[0])[end]) == 1:
            return {}
        wordings = defaultdict(list)
        for document in documents:
            for position in _ends(document)[end]:
                wordings[statements(document)[position].key].append(_Place(document, position))
            if len(wordings) > MOST_WORDINGS or len(documents) > MOST_WORDINGS * MOST_PLACES:
                return {}
        return {key: places for key, places in wordings.items() if len(places) <= MOST_PLACES}

    def _may_be_one(self, one: _Place, other: _Place) -> bool:
        """What can be told without comparing the words."""
        if all(self._project.kind(each.document.path).is_reusable for each in (one, other)):
            is_twin = self._audience.are_twins(one.document, other.document)
            return is_twin and are_near_copies(one.document, other.document) and not self._is_in_both(one, other)
        if "code" in (one.statement.kind, other.statement.kind) and not _has_same_neighbour(one, other):
            return False
        return _are_apart(one, other) if one.document is other.document else not self._is_in_both(one, other)

    def _are_one(self, one: _Place, other: _Place, found: Difference) -> bool:
        if found.is_doubtful and not (
            self._audience.are_twins(one.document, other.document) and are_near_copies(one.document, other.document)
        ):
            return False
        if one.document is other.document:
            return _is_restated(one, other, found)
        if self._audience.are_twins(one.document, other.document):
            if _has_same_neighbour(one, other):
                return _have_one_subject(one, other, found)
            return _is_restated(one, other, found, in_twins=True)
        scopes = {self._audience.scope(each.document) for each in (one, other)}
        if len(scopes) > 1:  # a narrower file may override a figure, but not shorten a list of things that are banned
            return ("",) in scopes and found.kind == "items" and _is_copied_rule(one, other, found, Force.BAN)
        is_reusable = any(self._project.kind(each.document.path).is_reusable for each in (one, other))
        if not is_reusable and self._cover_one_topic(one, other, found):
            is_copied = _has_same_neighbour(one, other) and _is_asserted(one) and _is_asserted(other)
            return (is_copied and _have_one_subject(one, other, found)) or _is_restated(one, other, found)
        return _is_copied_rule(one, other, found, Force.DEMAND)

    def _cover_one_topic(self, one: _Place, other: _Place, found: Difference) -> bool:
        """A note's name says what it is about. Its "Port" is not the project's, though a whole sentence may be."""
        ours, theirs = (file_subject(each.document.path, found.shared) for each in (one, other))
        return ours == theirs or (len(found.shared) > 1 and not (ours and theirs))

    def _is_in_both(self, one: _Place, other: _Place) -> bool:
        """A file that has both wordings shows them to be two statements."""
        return self._holds(one.document, other) or self._holds(other.document, one)

    def _holds(self, document: Document, place: _Place) -> bool:
        if document not in self._keys:
            self._keys[document] = {each.key for each in statements(document)}
        return place.statement.key in self._keys[document]


def are_near_copies(one: Document, other: Document) -> bool:
    """Twins that differ in many lines were adapted to their agents, so no one difference is a slip."""
    return 0 < len(set(one.lines) ^ set(other.lines)) <= MOST_LINES_APART


def _share_most_words(one: str, other: str) -> bool:
    ours, theirs = set(one.split()), set(other.split())
    changed = len(ours ^ theirs)
    return 0 < changed <= MOST_CHANGED_WORDS and changed <= 2 * len(ours & theirs)


def _has_same_neighbour(one: _Place, other: _Place) -> bool:
    ours, theirs = statements(one.document), statements(other.document)
    for step in -1, 1:
        if 0 <= one.position + step < len(ours) and 0 <= other.position + step < len(theirs):
            key = ours[one.position + step].key
            if key == theirs[other.position + step].key and len(key.split()) >= FEWEST_NEIGHBOUR_WORDS:
                return True
    return False


def _have_one_subject(one: _Place, other: _Place, found: Difference) -> bool:
    return are_alike(*(subject(each.document, each.statement.start, found.shared) for each in (one, other)))


def _are_apart(one: _Place, other: _Place) -> bool:
    """Within one section, or in the subsections of one, like statements are the entries of a series."""
    ours, theirs = (each.document.section_at(each.statement.start) for each in (one, other))
    if ours is theirs:
        return one.statement.kind == "sentence" and _list_of(one) is _list_of(other) is None
    return not (ours and theirs and ours.parent is theirs.parent and ours.level >= SUBSECTION_LEVEL)


def _list_of(place: _Place) -> Block | None:
    block = block_at(place.document, place.statement.start)
    return block.parent if block else None


def _is_restated(one: _Place, other: _Place, found: Difference, in_twins: bool = False) -> bool:
    """Whether the words alone show the two to be one statement."""
    if found.is_assigned and (in_twins or found.kind != "word" or _is_a_setting(found)):
        is_plain = bool(particular_words(" ".join(found.shared)))
    else:
        is_plain = len(found.shared) >= FEWEST_SHARED_WORDS and (in_twins or found.kind in ("number", "items"))
    before = one.document.text[one.statement.start : found.one.start]
    if not is_plain or found.one.text.endswith(".md") or _IN_A_CONDITION.match(before):
        return False
    return _have_one_subject(one, other, found) and _is_asserted(one) and _is_asserted(other)


def _is_a_setting(found: Difference) -> bool:
    """A cache may be both "fast" and "optional", but a label or a default has one value."""
    value = found.one
    line = value.source.text[value.source.offset(value.span.line) : value.start]
    return words.pattern("facts.setting").search(line) is not None


def _is_copied_rule(one: _Place, other: _Place, found: Difference, force: Force) -> bool:
    """Files on different topics share a hard rule only by copying it, unless they were made from one form."""
    if found.kind not in ("number", "items") or len(found.shared) <= FEWEST_SHARED_WORDS:
        return False
    ours, theirs = ({section.title for section in each.document.sections} for each in (one, other))
    if len(ours & theirs) > 1 or not (_is_asserted(one) and _is_asserted(other)):
        return False
    return strongest_order(one.excerpt.text, force) is not None


def _is_asserted(place: _Place) -> bool:
    document, statement = place.document, place.statement
    block = block_at(document, statement.start)
    if not block or statement.kind == "code" or place.excerpt.text.rstrip("*_ ").endswith((":", "：")):
        return False
    return is_of_today(document, block, statement.start, statement.start)
