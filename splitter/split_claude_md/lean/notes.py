"""Which note takes the text that leaves, what it is called, and when the root says to read it."""

from itertools import pairwise
from typing import NamedTuple

from doc_check.edit.names import slug
from split_claude_md.index import plain_words
from split_claude_md.lean.roles import PROCEDURES, Role, own_subject, procedure_of
from split_claude_md.lean.sorting import SMALLEST_MOVE
from split_claude_md.lean.uses import Sorted, Use
from split_claude_md.original import OriginalFile
from split_claude_md.outline import Part
from split_claude_md.topics import titled_topic

# In bytes.
OWN_NOTE = 2000  # a section on a subject of its own is worth a pointer of its own from this size on
LARGEST_SCRAP = 1000  # and so is one of this size that fits no topic, lest the note for the rest hide it
SMALLEST_NOTE = 700  # a pointer takes about 150, so less is gathered in one note
_TOPICS = ("architecture", "configuration", "commands", "testing", "git-workflow")


class Subject(NamedTuple):
    stem: str
    when: str  # empty to name the headings in it


_REST = Subject("reference", "")


def by_subject(original: OriginalFile, found: Sorted, leaves: list[Part]) -> dict[Subject, list[Part]]:
    sections: dict[Part, list[Part]] = {}
    for leaf in leaves:
        sections.setdefault(_deciding_section(original, found, leaf), []).append(leaf)
    subjects: dict[Subject, list[Part]] = {}
    for section, held in sections.items():
        subjects.setdefault(_subject(original, found, section, held), []).extend(held)
    small = [subject for subject, held in subjects.items() if subject == _REST or _is_small(original, subject, held)]
    if len(small) > 1:
        rest: list[Part] = []
        for subject in small:
            rest += subjects.pop(subject)
        subjects[_REST] = rest
    tops = {_deciding_section(original, found, leaf) for leaf in subjects.get(_REST, ())}
    if len(tops) == 1 and (own := slug(tops.pop().title)):
        subjects[Subject(own, "")] = subjects.pop(_REST)
    return subjects


def _is_small(original: OriginalFile, subject: Subject, leaves: list[Part]) -> bool:
    """The moment for a procedure is worth saying, even if that is short."""
    return size_of(original, leaves) < (SMALLEST_MOVE if subject.stem in PROCEDURES else SMALLEST_NOTE)


def size_of(original: OriginalFile, leaves: list[Part]) -> int:
    return sum(original.size(leaf.lines) for leaf in leaves)


def _deciding_section(original: OriginalFile, found: Sorted, leaf: Part) -> Part:
    """A procedure, wherever it stands; else the outermost section that is a subject, and no mere container."""
    sections = original.outline.sections_over(leaf.lines.start)
    for section in sections:
        if found.roles[section] is Role.PROCEDURE:
            return section
    for section, inner in pairwise(sections):
        is_container = len(section.lines) * 2 > len(original.document.lines)
        is_stray = found.holds_rules(section) and found.roles[inner] is Role.REFERENCE
        if found.roles[section] is Role.REFERENCE or not (is_container or is_stray):
            return section
    return sections[-1] if sections else original.outline.top


def _subject(original: OriginalFile, found: Sorted, section: Part, leaves: list[Part]) -> Subject:
    role = found.roles[section]
    procedure = procedure_of(section.title) if role is Role.PROCEDURE else None
    if procedure and procedure != "how-to":
        return _topic(original, procedure)
    name = plain_words(section.title)
    own = Subject(slug(name), original.phrases["when-subject"].format(subject=name))
    size = size_of(original, leaves)
    if own.stem and own_subject(section.title) and size >= OWN_NOTE:
        return own
    if procedure:
        return _topic(original, procedure)
    if (topic := titled_topic(section.title)) in _TOPICS:
        return _topic(original, topic)
    is_of_rules = role is Role.RULES or all(found.uses[leaf] is Use.EXAMPLE for leaf in leaves)
    if is_of_rules:
        return _topic(original, "examples")
    return own if own.stem and size >= LARGEST_SCRAP else _REST


def _topic(original: OriginalFile, name: str) -> Subject:
    return Subject(name, original.phrases[f"when-{name}"])
