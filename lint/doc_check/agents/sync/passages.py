"""The parts of documents that a change touches."""

from typing import NamedTuple

from doc_check.agents.sync.change import Excerpt
from doc_check.core.findings import Span
from doc_check.markdown.document import Document

LONGEST_PASSAGE = 10  # lines; of a longer block, only the lines at the claim are taken
_CONTEXT = 2  # lines on each side of those, which hold the rest of a wrapped sentence


class Cause(NamedTuple):
    """What the change did to something that documents may name."""

    reason: str
    hunk: Excerpt
    false: bool = False  # whether that certainly makes a mention of it wrong
    new: bool = False  # whether it was right before the change


class Touch(NamedTuple):
    kind: str  # "flag", "symbol", "file", "lines", "command" or "other"
    claim: str  # the name, as written
    span: Span
    cause: Cause


class Passage(NamedTuple):
    document: Document
    lines: range
    touches: list[Touch]

    @property
    def text(self) -> str:
        return "\n".join(self.document.line_text(line) for line in self.lines)

    @property
    def is_false(self) -> bool:
        return any(touch.cause.false for touch in self.touches)


def lines_around(document: Document, span: Span) -> range:
    """The paragraph, heading, table row or listing that a span starts in, and the rest of the span."""
    first, last = span.line, span.end_line
    if block := document.block_at(document.offset(span.line, span.column)):
        reach = _CONTEXT
        if block.end_line - block.line < LONGEST_PASSAGE:
            reach = LONGEST_PASSAGE
        first = max(block.line, first - reach)
        last = max(last, min(block.end_line, last + reach))
    return range(first, last + 1)


def gathered(document: Document, touches: list[tuple[range, Touch]]) -> list[Passage]:
    """In reading order, with passages that overlap made one."""
    passages: list[Passage] = []
    for lines, touch in sorted(touches, key=lambda each: (each[0].start, each[1].span)):
        if passages and lines.start < passages[-1].lines.stop:
            last = passages.pop()
            lines = range(last.lines.start, max(lines.stop, last.lines.stop))
            passages.append(Passage(document, lines, [*last.touches, touch]))
        else:
            passages.append(Passage(document, lines, [touch]))
    return passages
