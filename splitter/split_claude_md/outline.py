"""A document as the sections that a split may part. Each runs from its heading to the next, of any level."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from itertools import pairwise

from doc_check.edit.elements import elements, lines_inside_elements
from doc_check.edit.tool_blocks import tool_blocks
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.prose.sentences import ends_with_colon

_LONGEST_WHOLE = 60  # lines; a longer section may be cut between its blocks
_BROAD_SHARE = 0.7  # of the document
_LABEL = re.compile(r"(?:<!--.*?-->|<a\s[^<>]*>|</a>|\s)+", re.S)


@dataclass(eq=False, repr=False)
class Segment:
    """A section's own text, which is what a split moves, or text that stands under no heading."""

    lines: range  # without its subsections
    span: range = range(0)  # with them
    title: str = ""
    level: int = 0  # 0 for text with no heading
    head: range = range(0)
    blocks: list[Block] = field(default_factory=list)  # the top-level ones after its heading
    above: list["Segment"] = field(default_factory=list)  # the sections over it, outermost first
    children: list["Segment"] = field(default_factory=list)
    pieces: list[range] = field(default_factory=list)  # each moves whole; a short section has just one

    @property
    def is_bare(self) -> bool:
        """Whether it says nothing of its own."""
        return all(block.kind == "rule" or _LABEL.fullmatch(block.text) for block in self.blocks)


class Outline:
    def __init__(self, document: Document, room: int) -> None:
        """`room` is the number of lines that fit in one file."""
        self.document = document
        self.lines = range(1, len(document.lines) + 1)
        self.fixed: dict[int, str] = {}  # the lines that never leave, with the reason
        self.uncuttable = lines_inside_elements(document)  # no cut may fall just before one of these
        self.end = self.lines.stop  # text that is added to the file goes before this line
        self.sections = self._sections(self._fix_foreign_text())
        self.title = self._title()
        # What stands directly under the title, or beside it.
        self.subjects = [each for each in self.sections if self.lineage(each) == [each]]
        self._fix_own_text()
        self.pieces: list[range] = []
        for section in self.sections:
            section.pieces = self._cut(section, room)
            self.pieces += section.pieces

    def section_at(self, line: int) -> Segment:
        return self.sections[bisect_right(self.sections, line, key=lambda each: each.lines.start) - 1]

    def piece_at(self, line: int) -> range:
        return self.pieces[bisect_right(self.pieces, line, key=lambda each: each.start) - 1]

    def lineage(self, section: Segment) -> list[Segment]:
        """The section and those over it, outermost first, without the document's title."""
        return [each for each in [*section.above, section] if each is not self.title]

    def is_broad(self, section: Segment) -> bool:
        """A heading over most of the document says nothing about one subsection."""
        return len(section.span) >= len(self.lines) * _BROAD_SHARE

    def _fix(self, lines: range, reason: str) -> list[int]:
        self.fixed |= dict.fromkeys(lines, reason)
        return [lines.start, lines.stop]

    def _fix_foreign_text(self) -> list[int]:
        """Returns the lines at which text that is no part of any section starts and stops."""
        document, edges = self.document, []
        if document.frontmatter:
            edges += self._fix(range(1, document.frontmatter.end_line + 1), "frontmatter")
        for element in elements(document):
            if element.is_wrapper:
                for line in element.first, element.last:
                    edges += self._fix(range(line, line + 1), "the element that wraps the file")
                self.end = element.last
        for block in tool_blocks(document):
            if block.is_hand_written:
                edges += self._fix(block.lines[:1], "another tool's marker")
                edges += self._fix(block.lines[-1:], "it ends with another tool's marker")[1:]
                self.end = block.lines[-1]
                continue
            self.uncuttable.update(block.lines[1:])
            if block.is_generated:
                ends = self._fix(block.lines, "another tool writes it")
                if "\n#" in document.text_of(block.lines):
                    edges += ends
        if not any(block.line == self.end for block in document.top_blocks):
            self.end = self.lines.stop
        return edges

    def _fix_own_text(self) -> None:
        for comment in self.document.comments:
            if re.fullmatch(r"(?i)\s*split:\s*keep\s*", comment.text):
                self._fix(self.section_at(comment.block.line).span, "marked `split: keep`")
        for last in self.document.top_blocks[-1:]:
            if last.is_unclosed or (last.text.startswith("<!--") and "-->" not in last.text):
                reason = f"the block at line {last.line} is never closed, so it may hold rules"
                self._fix(range(last.line, self.lines.stop), reason)
                holders = self.lineage(self.section_at(last.line))
                self.end = last.line
                if holders and holders[0].level:
                    self.end = holders[0].lines.start

    def _sections(self, edges: list[int]) -> list[Segment]:
        blocks = self.document.top_blocks
        titles = {heading.block: heading.title for heading in self.document.headings}
        starts = [block.line for block in blocks]
        after_edge = {bisect_left(starts, edge) for edge in edges}
        sections = [Segment(self.lines)]
        for index, block in enumerate(blocks):
            current = sections[-1]
            # A heading with nothing else under it is that of the tool's block which follows.
            is_apart = index in after_edge and (current.blocks or not current.level)
            if block.line in self.uncuttable or not (block in titles or is_apart):
                current.blocks.append(block)
                continue
            start = block.line
            while block in titles and current.blocks and self._is_label(current.blocks[-1]):
                start = current.blocks.pop().line
            current.lines = range(current.lines.start, start)
            if not self.document.text_of(current.lines).strip():
                start = sections.pop().lines.start
            lines, head = range(start, self.lines.stop), range(block.line, block.end_line + 1)
            if block in titles:
                sections.append(Segment(lines, title=titles[block], level=block.level, head=head))
            else:
                sections.append(Segment(lines, blocks=[block]))
        _nest(sections)
        return sections

    def _is_label(self, block: Block) -> bool:
        """A comment or a bare anchor is about the block after it."""
        if block.line in self.fixed or block.line in self.uncuttable or not _LABEL.fullmatch(block.text):
            return False
        return not re.search(r"(?i)ignore-file\[|split:\s*keep", block.text)

    def _title(self) -> Segment | None:
        tops = []
        for section in self.sections:
            if section.level and not section.above:
                tops.append(section)
        if len(tops) == 1 or (tops and tops[0].level == 1):
            return tops[0]
        return None

    def _cut(self, section: Segment, room: int) -> list[range]:
        if len(section.lines) <= min(_LONGEST_WHOLE, room):
            return [section.lines]
        cuts = {section.lines.start, section.lines.stop}
        is_led = not section.level
        for block in section.blocks:
            is_attached = block.kind == "rule" or (block.kind == "code" and not block.fence)
            if not is_led and not is_attached:
                cuts.add(block.line)
            if block.kind == "list" and block.end_line - block.line >= room:  # no file could take it whole
                cuts.update(item.line for item in block.children[1:])
            is_led = self._is_label(block) or is_lead_in(block)
        return [range(start, stop) for start, stop in pairwise(sorted(cuts - self.uncuttable))]


def is_lead_in(block: Block) -> bool:
    is_bold = re.fullmatch(r"(\*\*|__)[^\n]*\1", block.text) is not None
    return block.kind == "paragraph" and (is_bold or ends_with_colon(block.text))


def _nest(sections: list[Segment]) -> None:
    """Text with no heading of its own is on no section's subject, so it stands beside them or under the title."""
    above: list[Segment] = []
    for section in sections:
        while above and above[-1].level >= (section.level or 2):
            above.pop()
        section.above = list(above)
        for each in *above, section:
            each.span = range(each.lines.start, section.lines.stop)
        if above:
            above[-1].children.append(section)
        if section.level:
            above.append(section)
