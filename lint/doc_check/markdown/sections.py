"""The section tree of a document: each heading, with the text that stands under it."""

from collections.abc import Iterator
from typing import NamedTuple

from doc_check.markdown.blocks import Block


class Heading(NamedTuple):
    title: str
    anchor: str  # as GitHub makes it
    block: Block


class Section:
    """A heading and all up to the next heading of its level or above, blank lines and subsections included.

    A heading inside a quote or list item governs only the rest of that container, and ends no section outside it.
    """

    def __init__(self, heading: Heading, parent: "Section | None", end: int, last_line: int) -> None:
        self.heading = heading
        self.title, self.level = heading.title, heading.block.level
        self.start, self.end = heading.block.start, end
        self.lines = range(heading.block.line, last_line + 1)
        self.is_in_container = heading.block.parent is not None  # where the file cannot be cut
        self.parent = parent
        self.children: list[Section] = []
        if parent:
            parent.children.append(self)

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
    current = None
    for heading in headings:
        block = heading.block
        while current and current.end <= block.start:  # its container has ended
            current = current.parent
        while current and block.parent is current.heading.block.parent and block.level <= current.level:
            current.end, current.lines = block.start, range(current.lines.start, block.line)
            current = current.parent
        if block.parent:
            current = Section(heading, current, block.parent.end, block.parent.end_line)
        else:
            current = Section(heading, current, text_length, line_count)
        sections.append(current)
    return sections
