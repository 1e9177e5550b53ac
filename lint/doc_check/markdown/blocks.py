"""The block tree of a document."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from doc_check.markdown.inline import Inline, parse_inlines

Kind = Literal[
    "paragraph", "heading", "code", "html", "rule", "definition", "quote", "list", "item", "table", "row", "cell"
]
_VERBATIM_HTML = r"(?i)<(?:pre|script|style|textarea)[\s>]"


class TooComplexError(Exception):
    """The text is past the limits of size or nesting."""


class Block:
    """`text` is the source from `start` to `end`, with the prefixes of containers blanked, so offsets carry over."""

    def __init__(
        self, kind: Kind, start: int, end: int, lines: tuple[int, int], parent: "Block | None", labels: set[str]
    ) -> None:
        self.kind = kind
        self.start, self.end = start, end
        self.line, self.end_line = lines
        self.parent = parent
        self.labels = labels  # those of the document's link definitions
        self.text = ""  # it stays empty for a quote, list or item
        self.children: list[Block] = []
        self.level = 0  # of a heading
        self.info = ""  # a fence's language, or a definition's normalised label
        self.fence = ""

    @cached_property
    def inlines(self) -> list[Inline]:
        """HTML blocks have inlines too: the agent reads their raw text, Markdown and all."""
        if self.kind not in ("paragraph", "heading", "cell", "html"):
            return []
        if self.kind == "html" and re.match(_VERBATIM_HTML, self.text):
            return []
        text, start = self.text.rstrip(" \t"), 0
        if self.kind == "heading" and self.line != self.end_line:
            text = text.rpartition("\n")[0]
        elif self.kind == "heading":
            start = len(text) - len(text.lstrip("#").lstrip(" \t"))
            if text.rstrip("#").endswith((" ", "\t")):
                text = text.rstrip("#")
        return parse_inlines(text[start:].rstrip(" \t"), self.start + start, self.labels)

    @property
    def plain(self) -> str:
        """The words, with no markup."""
        words = ""
        for inline in self.inlines:
            if inline.kind in ("text", "escape", "break", "code") and inline.within != "image":
                words += inline.value
        return words

    @cached_property
    def prose(self) -> str:
        """`text` with all but running text blanked."""
        prose = ""
        for inline in self.inlines:
            if inline.kind == "text":
                prose += inline.value.rjust(inline.end - self.start - len(prose))
        return prose.ljust(len(self.text))

    @property
    def is_unclosed(self) -> bool:
        """Whether it is a fenced block that runs to the end of the file or of its container."""
        if not self.fence:
            return False
        before, _, last = self.text.rpartition("\n")
        closer = last.strip()
        return not (before and closer.startswith(self.fence) and not closer.strip(self.fence[0]))

    def ancestors(self) -> Iterator["Block"]:
        block = self.parent
        while block:
            yield block
            block = block.parent

    def text_lines(self) -> list[tuple[int, str]]:
        """The offset and text of each line."""
        lines, offset = [], self.start
        for line in self.text.split("\n"):
            lines.append((offset, line))
            offset += len(line) + 1
        return lines

    def code_lines(self) -> list[tuple[int, str]]:
        """The same for a code block, fences aside."""
        if not self.fence:
            return self.text_lines()
        if self.is_unclosed:
            return self.text_lines()[1:]
        return self.text_lines()[1:-1]


def as_written(block: Block, inline: Inline) -> str:
    """With its markup, such as the backticks of a code span."""
    return block.text[inline.start - block.start : inline.end - block.start]
