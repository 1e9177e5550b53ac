"""Builds the block tree from the parser's events."""

import re
from typing import Any

from pyromark import Options

from doc_check.core import limits
from doc_check.core.errors import UnreadableError
from doc_check.core.text import Source
from doc_check.markdown.blocks import Block, Kind
from doc_check.markdown.inline import events, label_key

_CONTAINERS: dict[str, Kind] = {"BlockQuote": "quote", "List": "list", "Item": "item"}
_LEAVES: dict[str, Kind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "CodeBlock": "code",
    "HtmlBlock": "html",
    "Table": "table",
    "Rule": "rule",
}
_DEFINITION = r"\[((?:\\[\s\S]|[^\\\]])+)\]:[ \t\n>]*.*(?:\n(?![ \t>]*(?:\[|\n|\Z)).*)*"
_CELL = r"[ \t]*((?:\\\||[^|])*+)(?:\||$)"


def parse_blocks(source: Source, first_line: int) -> list[Block]:
    """The top-level blocks from `first_line` on."""
    if max(map(len, source.lines), default=0) > limits.LINE_CHARACTERS:
        raise UnreadableError(source.path, f"a line is longer than {limits.LINE_CHARACTERS:,} characters")
    return _Builder(source).build(source.offset(first_line))


def _as_the_agent_reads(text: str) -> str:
    """Text of the same length, in which CommonMark finds the blocks that Claude Code does."""
    text = text.replace("[^", "(^")  # a footnote's text is a paragraph, and no link definition
    text = re.sub(r"<(?=(?:pre|script|style|textarea)[\w-])", "(", text)  # `<preamble>` opens no HTML block
    return re.sub(r"</?[A-Za-z][A-Za-z0-9-]*+_[\w-]*", lambda tag: tag[0].replace("_", "-"), text)


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.top: list[Block] = []
        self.containers: list[Block] = []  # those that are open, outermost first
        self.labels: set[str] = set()
        self.position = 0  # all before it is in a block
        self.lines_left = 20_000 + 8 * len(source.lines)

    def build(self, body: int) -> list[Block]:
        self.position = body
        text = "\n" * body + _as_the_agent_reads(self.text[body:])
        open_leaf = ""
        bare_text: list[int] = []  # the items of a tight list hold text with no paragraph around it
        for name, content, start, end in events(text, options=Options.ENABLE_TABLES):
            if open_leaf:
                if name == "End" and open_leaf == _tag(content):
                    open_leaf = ""
                continue
            tag = _tag(content) if name in ("Start", "End") else name
            if tag not in _CONTAINERS and tag not in _LEAVES:
                bare_text += start, end
                continue
            if bare_text:
                escaped = self.text[bare_text[0] - 1] == "\\"
                self._add_leaf("paragraph", bare_text[0] - escaped, bare_text[-1])
                bare_text = []
            if name == "End":
                self._close_container(end)
            elif tag in _CONTAINERS:
                self._open_container(_CONTAINERS[tag], start)
            else:
                _describe(self._add_leaf(_LEAVES[tag], start, end), content)
                open_leaf = tag if name == "Start" else ""
        self._add_definitions(len(text))
        return self.top

    def _add(self, kind: Kind, start: int, end: int) -> Block:
        """The block runs to the end of its last line that is not blank."""
        end = start + len(self.text[start:end].rstrip(" \t\n"))
        line, end_line = self.source.line_at(start), self.source.line_at(end)
        parent = self.containers[-1] if self.containers else None
        block = Block(kind, start, self.source.line_starts[end_line] - 1, (line, end_line), parent, self.labels)
        siblings = parent.children if parent else self.top
        siblings.append(block)
        return block

    def _open_container(self, kind: Kind, start: int) -> None:
        # The range includes the indent, and reaches further back still if that has a tab.
        while self.text[start] not in (">" if kind == "quote" else "-+*0123456789"):
            start += 1
        self._add_definitions(start)
        self.containers.append(self._add(kind, start, start))
        if sum(block.kind != "list" for block in self.containers) > limits.NESTING:
            raise UnreadableError(self.source.path, f"lists and quotes nest more than {limits.NESTING} deep")

    def _close_container(self, end: int) -> None:
        block = self.containers[-1]
        if block.kind != "list":  # its range takes in the definitions that follow it
            self._add_definitions(end)
            self.lines_left -= self.source.line_at(end - 1) - block.line + 1
        if self.lines_left < 0:
            raise UnreadableError(self.source.path, "too many of its lines are in deeply nested lists and quotes")
        if block.kind == "quote":
            block.end_line = self.source.line_at(end - 1)
        elif block.children:
            block.end_line = block.children[-1].end_line
        block.end = self.source.line_starts[block.end_line] - 1
        self.containers.pop()

    def _add_leaf(self, kind: Kind, start: int, end: int) -> Block:
        self._add_definitions(start)
        start = end - len(self.text[start:end].lstrip(" \t"))
        block = self._add(kind, start, end)
        block.text = self.text[start : block.end]
        self.position = block.end
        if block.line != block.end_line and (quotes := sum(each.kind == "quote" for each in self.containers)):
            block.text = re.sub(rf"\n(?:[ \t]*>){{1,{quotes}}}", lambda marks: marks[0].replace(">", " "), block.text)
        if kind not in ("code", "table") and len(block.text) > limits.PARAGRAPH_CHARACTERS:
            cause = f"a paragraph is longer than {limits.PARAGRAPH_CHARACTERS:,} characters"
            raise UnreadableError(self.source.path, cause)
        return block

    def _add_definitions(self, before: int) -> None:
        """They make no event, and are all that can stand between two blocks."""
        if self.text.find("]:", self.position, before) < 0:
            return
        for match in re.compile(_DEFINITION).finditer(self.text, self.position, before):
            block = self._add_leaf("definition", *match.span())
            block.info = label_key(match[1])
            self.labels.add(block.info)


def _tag(content: str | dict[str, Any]) -> str:
    return content if isinstance(content, str) else next(iter(content))


def _describe(block: Block, tag: Any) -> None:
    if block.kind == "heading":
        block.level = int(tag["Heading"]["level"][1])
    elif block.kind == "code" and tag["CodeBlock"] != "Indented":
        block.fence = block.text[: len(block.text) - len(block.text.lstrip(block.text[0]))]
        block.info = next(iter(tag["CodeBlock"]["Fenced"].lower().split()), "")
    elif block.kind == "table":
        for line, (start, text) in enumerate(block.text_lines(), block.line):
            if line != block.line + 1:  # the dashes under the header are no row
                block.children.append(_row(block, line, start, text))


def _row(table: Block, line: int, start: int, text: str) -> Block:
    """It keeps the cells that the header has no column for, since the agent reads them."""
    row = Block("row", start, start + len(text), (line, line), table, table.labels)
    row.text = text
    first, last = len(text) - len(text.lstrip().removeprefix("|")), len(text.rstrip())
    for match in re.compile(_CELL).finditer(text, first, last):
        if match.start() < last:
            at, cell = start + match.start(1), match[1].rstrip(" \t")
            row.children.append(Block("cell", at, at + len(cell), (line, line), row, table.labels))
            row.children[-1].text = cell
    return row
