"""The block tree of a document."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from mistune.util import unikey

from doc_check.core import limits
from doc_check.core.text import Source
from doc_check.markdown.block_parser import LineParser, Token, TooComplexError, cell_ranges
from doc_check.markdown.inline import Inline, parse_inlines

Kind = Literal[
    "paragraph", "heading", "code", "html", "rule", "definition", "quote", "list", "item", "table", "row", "cell"
]
_KINDS: dict[str, Kind] = {
    "paragraph": "paragraph",
    "heading": "heading",
    "block_code": "code",
    "block_html": "html",
    "thematic_break": "rule",
    "definition": "definition",
    "block_quote": "quote",
    "list_item": "item",
    "table": "table",
}
_VERBATIM_HTML = re.compile(r"<(?:pre|script|style|textarea)[\s>]", re.I)
_PARSER = LineParser()


@dataclass(slots=True, eq=False)
class Block:
    """`text` is the source from `start` to `end`, with the prefixes of containers blanked, so offsets carry over."""

    kind: Kind
    start: int
    end: int
    line: int
    end_line: int
    parent: "Block | None" = field(repr=False)
    definitions: Mapping[str, Any] = field(repr=False)
    text: str = ""  # empty for a quote, list or item
    children: list["Block"] = field(default_factory=list)
    level: int = 0  # of a heading
    info: str = ""  # a fence's language, a definition's normalised label, or a list's bullet
    fence: str = ""
    _inlines: list[Inline] | None = field(default=None, repr=False)
    _prose: str | None = field(default=None, repr=False)

    @property
    def inlines(self) -> list[Inline]:
        """HTML blocks have inlines too: the agent reads their raw text, Markdown and all."""
        if self._inlines is None:
            start, end = self._content_range()
            self._inlines = parse_inlines(self.text[start:end], self.start + start, self.definitions)
        return self._inlines

    @property
    def plain(self) -> str:
        """The words, with no markup."""
        kinds = ("text", "escape", "break", "code")
        return "".join(inline.value for inline in self.inlines if inline.kind in kinds and inline.within != "image")

    @property
    def prose(self) -> str:
        """`text` with all but running text blanked."""
        if self._prose is None:
            pieces: list[str] = []
            position = self.start
            for inline in self.inlines:
                if inline.kind == "text":
                    pieces += " " * (inline.start - position), inline.value
                    position = inline.end
            self._prose = "".join(pieces).ljust(len(self.text))
        return self._prose

    def ancestors(self) -> Iterator["Block"]:
        block = self.parent
        while block:
            yield block
            block = block.parent

    def code_lines(self) -> list[tuple[int, str]]:
        """The offset and text of each line of a code block, fences aside."""
        lines, offset = [], self.start
        for line in self.text.split("\n"):
            lines.append((offset, line))
            offset += len(line) + 1
        if not self.fence:
            return lines
        last = lines[-1][1].strip()
        return lines[1:-1] if last.startswith(self.fence) and not last.strip(self.fence[0]) else lines[1:]

    def _content_range(self) -> tuple[int, int]:
        text = self.text
        if self.kind == "heading" and self.line != self.end_line:
            return 0, len(text[: text.rindex("\n")].rstrip(" \t"))
        if self.kind == "heading":
            start = len(text) - len(text.lstrip("#").lstrip(" \t"))
            bare = text.rstrip(" \t").rstrip("#")
            return start, len((bare if bare[-1:] in " \t" else text).rstrip(" \t"))
        has_inlines = self.kind in ("paragraph", "cell") or (self.kind == "html" and not _VERBATIM_HTML.match(text))
        return 0, len(text.rstrip(" \t")) if has_inlines else 0


def row_or_block(block: Block) -> Block:
    """A cell is read with the rest of its row."""
    return block.parent if block.kind == "cell" and block.parent else block


def as_written(block: Block, inline: Inline) -> str:
    """With its markup, such as the backticks of a code span."""
    return block.text[inline.start - block.start : inline.end - block.start]


def parse_blocks(source: Source, first_line: int) -> list[Block]:
    """The top-level blocks from `first_line` on."""
    if source.lines and max(map(len, source.lines)) > limits.LINE_CHARACTERS:
        raise TooComplexError(f"a line is longer than {limits.LINE_CHARACTERS:,} characters")
    state = _PARSER.parse_lines(source.lines[first_line - 1 :], first_line - 1)
    return _Builder(source, state.env["ref_links"]).blocks(state.tokens, None)


class _Builder:
    def __init__(self, source: Source, definitions: Mapping[str, Any]) -> None:
        self.source = source
        self.definitions = definitions

    def blocks(self, tokens: list[Token], parent: Block | None) -> list[Block]:
        blocks: list[Block] = []
        for token in tokens:
            if token["type"] == "blank_line":
                continue
            block = self._block(token, parent)
            if block.kind != "item":
                blocks.append(block)
                continue
            if not blocks or blocks[-1].kind != "list" or blocks[-1].info != token["bullet"]:
                blocks.append(Block("list", block.start, 0, block.line, 0, parent, {}, info=token["bullet"]))
            block.parent = group = blocks[-1]
            group.children.append(block)
            group.end, group.end_line = block.end, block.end_line
        return blocks

    def _block(self, token: Token, parent: Block | None) -> Block:
        kind, first, lines = _KINDS[token["type"]], token["first"], token["lines"]
        while len(lines) > 1 and not lines[-1].strip(" \t"):
            lines.pop()
        last, starts = first + len(lines), self.source.line_starts
        start = max(starts[first], starts[first + 1] - 1 - len(lines[0].lstrip(" ")))
        block = Block(kind, start, starts[last] - 1, first + 1, last, parent, self.definitions)
        if "children" in token:
            block.children = self.blocks(token["children"], block)
            return block
        block.text = self._text(block, lines)
        if kind == "heading":
            block.level = token["attrs"]["level"]
        elif kind == "code":
            block.fence = token.get("marker", "")
            block.info = next(iter(token.get("attrs", {}).get("info", "").lower().split()), "")
        elif kind == "definition":
            block.info = unikey(token["label"])
        elif kind == "table":
            block.children = self._rows(block)
        elif len(block.text) > limits.PARAGRAPH_CHARACTERS:
            raise TooComplexError(f"a paragraph is longer than {limits.PARAGRAPH_CHARACTERS:,} characters")
        return block

    def _text(self, block: Block, lines: list[str]) -> str:
        text = self.source.text[block.start : block.end]
        if len(lines) == 1 or not any(ancestor.kind == "quote" for ancestor in block.ancestors()):
            return text
        pieces = []
        for written, content in zip(text.split("\n"), lines, strict=True):
            cut = max(0, len(written) - len(content.lstrip(" ")))
            pieces.append(written[:cut].replace(">", " ") + written[cut:])
        return "\n".join(pieces)

    def _rows(self, table: Block) -> list[Block]:
        rows, offset = [], table.start
        for line, text in enumerate(table.text.split("\n"), table.line):
            if line != table.line + 1:
                row = Block("row", offset, offset + len(text), line, line, table, {}, text)
                for start, end in cell_ranges(text):
                    content = text[start:end].strip(" \t")
                    at = offset + text.index(content, start)
                    row.children.append(
                        Block("cell", at, at + len(content), line, line, row, self.definitions, content)
                    )
                rows.append(row)
            offset += len(text) + 1
        return rows
