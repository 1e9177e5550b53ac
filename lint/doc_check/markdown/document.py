"""A parsed Markdown file."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from doc_check.core.text import Source, decode
from doc_check.markdown.blocks import Block
from doc_check.markdown.frontmatter import Frontmatter, parse_frontmatter
from doc_check.markdown.inline import unescape
from doc_check.markdown.sections import Heading, Section, build_sections
from doc_check.markdown.slugs import anchor_key, github_slug, numbered

_HTML_ANCHOR = r"""(?i)\s(?:id|name)\s*=\s*["']?([^"'\s>]+)"""
_HTML_HEADING = r"(?is)<h[1-6][^>]*>(.{1,500}?)</h[1-6]>"
_ATTRIBUTE_ANCHOR = r"\{:? ?#([^\s{}]+)[^{}\n]*\}"


class Comment(NamedTuple):
    text: str  # between `<!--` and `-->`
    start: int
    end: int
    block: Block

    @property
    def is_block(self) -> bool:
        """Whether it is in an HTML block that starts with a comment, and not in running text or an element."""
        return self.block.kind == "html" and self.block.text.startswith("<!--")


class Document(Source):
    """It is parsed only when something is asked that needs the parse."""

    def __init__(self, path: str, data: bytes) -> None:
        super().__init__(path, decode(data))
        self.data = data

    def parse(self) -> list[Block]:
        """Parse it now, to learn whether it can be. Raises UnreadableError."""
        return self.top_blocks

    @cached_property
    def frontmatter(self) -> Frontmatter | None:
        return parse_frontmatter(self)

    @cached_property
    def top_blocks(self) -> list[Block]:
        from doc_check.markdown.block_builder import parse_blocks

        if self.frontmatter:
            return parse_blocks(self, self.frontmatter.end_line + 1)
        return parse_blocks(self, 1)

    @cached_property
    def is_garbled(self) -> bool:
        """Whether the file is not UTF-8, so that `text` is not what its author wrote."""
        return "\0" in self.text or self.text.count("\ufffd") > self.data.count("\ufffd".encode())

    @cached_property
    def blocks(self) -> list[Block]:
        """Every block at any depth, in reading order."""
        found, pending = [], self.top_blocks[::-1]
        while pending:
            found.append(pending.pop())
            pending += reversed(found[-1].children)
        return found

    @cached_property
    def headings(self) -> list[Heading]:
        blocks = [block for block in self.blocks if block.kind == "heading"]
        titles = [unescape(block.plain).strip() for block in blocks]
        return list(map(Heading, titles, numbered(map(github_slug, titles), "-"), blocks))

    @cached_property
    def anchors(self) -> dict[str, Block]:
        """The block that each anchor reaches, by `anchor_key`."""
        anchors: dict[str, Block] = {}
        for block in self.blocks:
            for name in _written_anchors(block):
                anchors[anchor_key(name)] = block
        for heading in self.headings:
            # An image or tag at either end leaves a space, which GitHub turns into a dash.
            anchors[anchor_key(github_slug(f"x{unescape(heading.block.plain)}x")[1:-1])] = heading.block
        for heading in self.headings:
            anchors[anchor_key(heading.anchor)] = heading.block
        return anchors

    @cached_property
    def comments(self) -> list[Comment]:
        """Every closed HTML comment outside code."""
        found: list[Comment] = []
        if "<!--" not in self.text:
            return found  # with no parse
        for block in self.blocks:
            if "<!--" not in block.text:
                continue
            for inline in block.inlines:
                if inline.kind == "html" and inline.value.startswith("<!--"):
                    found.append(Comment(inline.value[4:-3], inline.start, inline.end, block))
        return found

    @cached_property
    def sections(self) -> list[Section]:
        """Every section at any depth, in reading order. Text before the first heading is in none."""
        return build_sections(self.headings, len(self.text), len(self.lines))

    @cached_property
    def top_sections(self) -> list[Section]:
        """The sections that no other holds."""
        return [section for section in self.sections if section.parent is None]

    def block_at(self, offset: int) -> Block | None:
        """The innermost block that holds `offset`."""
        index = bisect_right(self.blocks, offset, key=lambda block: block.start)
        block = self.blocks[index - 1] if index else None
        while block and offset >= block.end:
            block = block.parent
        return block

    def section_at(self, offset: int) -> Section | None:
        """The innermost section that holds `offset`."""
        index = bisect_right(self.sections, offset, key=lambda section: section.start)
        section = self.sections[index - 1] if index else None
        while section and section.is_in_container and offset >= section.end:
            section = section.parent
        return section

    def sections_over(self, offset: int) -> list[Section]:
        """The sections that hold `offset`, innermost first."""
        if section := self.section_at(offset):
            return [section, *section.ancestors()]
        return []


def _written_anchors(block: Block) -> list[str]:
    """Those that an attribute or HTML gives."""
    if block.kind not in ("paragraph", "heading", "cell", "html"):
        return []
    names = re.findall(_ATTRIBUTE_ANCHOR, block.text)
    if "<" in block.text:
        for inline in block.inlines:
            if inline.kind == "html":
                names += re.findall(_HTML_ANCHOR, inline.value)
        for title in re.findall(_HTML_HEADING, block.text):
            names.append(github_slug(re.sub(r"<[^>]*>", "", title)))
    return names
