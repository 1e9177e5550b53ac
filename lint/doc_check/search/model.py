"""What the index knows of a note, and what a search returns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

Signal = Literal["text", "name", "links", "recency", "use"]
SIGNALS: tuple[Signal, ...] = ("text", "name", "links", "recency", "use")
Progress = Callable[[Sequence[str], str], Iterable[str]]  # passes the files on, and shows a label and how far it is


class SearchScope(NamedTuple):
    """Which notes are searched. Each scope has an index of its own, so none can show another's notes."""

    all_markdown: bool = False
    with_memory: bool = False
    config: str | None = None  # a file to read in place of the project's own settings


class Standing(NamedTuple):
    """What lifts or marks a note whatever the query is. It depends on the other notes too."""

    path: str
    link_weight: int  # of the links that lead to it
    day: str  # YYYY-MM-DD for an event, and "" for any other note
    is_superseded: bool
    successors: list[str]
    source: str
    unverified: str  # what the frontmatter says, such as "true"


class SectionTerms(NamedTuple):
    line: int  # where it starts
    position: int  # how many terms stand before it
    title: str
    heading_terms: str  # of its heading and of those above it


class NoteTerms(NamedTuple):
    """Terms are joined by spaces."""

    name: str  # of its title, path and description
    body: str  # line for line with the text
    sections: list[SectionTerms]  # they cover the note, so the first may have no heading


class Totals(NamedTuple):
    """Figures about all notes of an index."""

    notes: int
    mean_note_terms: float
    mean_section_terms: float
    latest_day: str  # of any event
    outside: list[str]  # the project's other Markdown
    unreadable: list[str]  # why each note in the scope that is missing could not be read


class Result(NamedTuple):
    standing: Standing
    line: int
    heading: str
    snippet: str
    score: float
    parts: Mapping[str, float]  # by signal, and what being superseded took away; they add up to the score
