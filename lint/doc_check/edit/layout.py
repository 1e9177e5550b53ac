"""Which lines each file receives when text moves."""

from typing import NamedTuple

from doc_check.core.text import Source


class Copy(NamedTuple):
    """A line of the source that is repeated here, and has its home elsewhere."""

    line: int


Line = int | Copy | str  # a line of the source by its number, a copy of one, or new text
Layout = dict[str, list[Line]]  # what each file receives


def source_line(item: int | Copy) -> int:
    return item if isinstance(item, int) else item.line


def text_of_line(source: Source, item: Line) -> str:
    return item if isinstance(item, str) else source.line_text(source_line(item))


def without_double_blanks(source: Source, items: list[Line]) -> list[Line]:
    """An empty string asks for a blank line, and is dropped where there is one already."""
    kept: list[Line] = []
    for item in items:
        if item != "" or (kept and text_of_line(source, kept[-1]).strip()):
            kept.append(item)
    return kept
