"""The section tree of a document: each heading, with the text that stands under it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from doc_check.markdown.blocks import Block


class Heading(NamedTuple):
    title: str
    anchor: str  # as GitHub makes it
    block: Block


@dataclass(slots=True, eq=False)
class Section:
    """A heading and all up to the next heading of its level or above, blank lines and subsections included.

    A heading inside a quote or list item governs only the rest of that container, and ends no section outside it.
    """

    heading: Heading
    start: int  # the offset of the heading
    end: int  # the offset just past the section
    lines: range  # counted from 1
    parent: "Section | None" = field(repr=False)
    children: list["Section"] = field(default_factory=list, repr=False)

    @property
    def title(self) -> str:
        return self.heading.title

    @property
    def level(self) -> int:
        return self.heading.block.level

    @property
    def is_in_container(self) -> bool:
        """Whether the heading stands in a quote or list item, where the file cannot be cut."""
        return self.heading.block.parent is not None

    @property
    def own_lines(self) -> range:
        """The lines before the first subsection that is not in a quote or list, the heading included."""
        for child in self.children:
            if not child.is_in_container:
                return range(self.lines.start, child.lines.start)
        return self.lines

    def ancestors(self) -> Iterator["Section"]:
        """The sections that hold this one, innermost first."""
        section = self.parent
        while section:
            yield section
            section = section.parent


def build_sections(headings: list[Heading], text_length: int, line_count: int) -> list[Section]:
    """One section for each heading, in reading order."""
    sections: list[Section] = []
    still_open: list[Section] = []
    for heading in headings:
        block = heading.block
        while still_open and still_open[-1].end <= block.start:
            still_open.pop()  # its container has ended
        while still_open and _is_ended_by(still_open[-1], block):
            ended = still_open.pop()
            ended.end = block.start
            ended.lines = range(ended.lines.start, block.line)
        if block.parent:
            end, last_line = block.parent.end, block.parent.end_line
        else:
            end, last_line = text_length, line_count
        parent = still_open[-1] if still_open else None
        section = Section(heading, block.start, end, range(block.line, last_line + 1), parent)
        if parent:
            parent.children.append(section)
        sections.append(section)
        still_open.append(section)
    return sections


def _is_ended_by(section: Section, heading: Block) -> bool:
    return heading.parent is section.heading.block.parent and heading.level <= section.level
