"""Builds the block tree from the parser's events."""

import re
from typing import Any

from pyromark import Options, events_with_range

from doc_check.core import limits
from doc_check.core.errors import UnreadableError
from doc_check.core.text import Source
from doc_check.markdown.blocks import Block, Kind
from doc_check.markdown.inline import label_key

_CONTAINERS: dict[str, Kind] = {"BlockQuote": "quote", "List": "list", "Item": "item"}
_MARKERS = {"quote": ">", "list": "-+*0123456789", "item": "-+*0123456789"}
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
_NO_HTML_BLOCK = r"<(?=(?:pre|script|style|textarea)[\w-]|[^\0-\x7f])"  # `<preamble>`, and `<é`, which would be `<?`


def parse_blocks(source: Source, first_line: int) -> list[Block]:
    """The top-level blocks from `first_line` on."""
    if max(map(len, source.lines), default=0) > limits.LINE_CHARACTERS:
        raise UnreadableError(source.path, f"a line is longer than {limits.LINE_CHARACTERS:,} characters")
    return _Builder(source).build(source.offset(first_line))


def _as_the_agent_reads(text: str) -> str:
    """Text of the same length, in which CommonMark finds the blocks that Claude Code does.

    It is ASCII, since no other character marks a block, and the parser's offsets in bytes then need no converting.
    """
    text = text.replace("[^", "(^")  # a footnote's text is a paragraph, and no link definition
    text = re.sub(_NO_HTML_BLOCK, "(", text)
    text = re.sub(r"</?[A-Za-z][A-Za-z0-9-]*+_[\w-]*", lambda tag: tag[0].replace("_", "-"), text)
    return text.encode("ascii", "replace").decode()


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.top: list[Block] = []
        self.containers: list[Block] = []  # those that are open, outermost first
        self.depths = dict.fromkeys(_MARKERS, 0)  # how many of each kind are open
        self.labels: set[str] = set()
        self.position = 0  # all before it is in a block
        self.lines_left = 20_000 + 8 * len(source.lines)

    def build(self, body: int) -> list[Block]:
        self.position = body
        text = "\n" * body + _as_the_agent_reads(self.text[body:])
        leaf_end: object = None  # the event that ends the open leaf, whose inlines are not needed yet
        bare_text: list[int] = []  # the items of a tight list hold text with no paragraph around it
        for event, place in events_with_range(text, options=Options.ENABLE_TABLES, merge_text=True):
            if leaf_end:
                if event == leaf_end:
                    leaf_end = None
                continue
            name, tag, detail = _parts(event)
            start, end = place["start"], place["end"]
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
                _describe(self._add_leaf(_LEAVES[tag], start, end), detail)
                if tag == "Heading":
                    leaf_end = {"End": {tag: detail["level"]}}
                elif tag != "Rule":
                    leaf_end = {"End": tag}
        self._add_definitions(len(text))
        return self.top

    def _add(self, kind: Kind, start: int, end: int) -> Block:
        """The block runs to the end of its last line that is not blank."""
        end = start + len(self.text[start:end].rstrip(" \t\n"))
        line, end_line = self.source.line_at(start), self.source.line_at(end)
        block = Block(kind, start, self.source.line_starts[end_line] - 1, (line, end_line), None, self.labels)
        if self.containers:
            block.parent = self.containers[-1]
            block.parent.children.append(block)
        else:
            self.top.append(block)
        return block

    def _open_container(self, kind: Kind, start: int) -> None:
        # The range includes the indent, and reaches further back still if that has a tab.
        while self.text[start] not in _MARKERS[kind]:
            start += 1
        self._add_definitions(start)
        self.containers.append(self._add(kind, start, start))
        self.depths[kind] += 1
        if self.depths["quote"] + self.depths["item"] > limits.NESTING:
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
        self.depths[block.kind] -= 1

    def _add_leaf(self, kind: Kind, start: int, end: int) -> Block:
        self._add_definitions(start)
        start = end - len(self.text[start:end].lstrip(" \t"))
        block = self._add(kind, start, end)
        block.text = self.text[start : block.end]
        self.position = block.end
        if quotes := self.depths["quote"]:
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


def _parts(event: Any) -> tuple[str, str, Any]:
    """Its name, such as "Start", what it is about, such as "Heading", and any details."""
    if isinstance(event, str):
        return event, event, None
    name, content = event.popitem()
    if name not in ("Start", "End"):
        return name, name, None
    if isinstance(content, str):
        return name, content, None
    tag, detail = content.popitem()
    return name, tag, detail


def _describe(block: Block, detail: Any) -> None:
    if block.kind == "heading":
        block.level = int(detail["level"][1])
    elif block.kind == "code" and detail != "Indented":
        opener = block.text.partition("\n")[0]
        after_fence = opener.lstrip(opener[0])
        block.fence = opener.removesuffix(after_fence)
        if words := after_fence.split():
            block.info = words[0].lower()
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
