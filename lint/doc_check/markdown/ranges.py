"""Stretches of text that parse as Markdown, and are not meant as such."""

import re
from bisect import bisect_right

from doc_check.core.store import by_content
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document

# A price or a shell variable is no formula: the closing sign follows no space, and no letter or digit follows it.
_FORMULA = r"\$\$[^$]+\$\$|(?<![\w\\$])\$[^\s$][^$\n]*+(?<![\s\\])\$(?![\w{(])"


def formula_ranges(block: Block) -> list[range]:
    """The offsets of each formula between dollar signs, in which GitHub reads no Markdown."""
    if block.text.count("$") < 2:
        return []
    characters = list(block.text)
    for inline in block.inlines:
        if inline.kind == "code":
            characters[inline.start - block.start : inline.end - block.start] = " " * (inline.end - inline.start)
    ranges = []
    for match in re.finditer(_FORMULA, "".join(characters)):
        ranges.append(range(block.start + match.start(), block.start + match.end()))
    return ranges


@by_content
def leaked_samples(document: Document) -> list[range]:
    """The offsets of the text that its author meant to be inside a fence.

    A sample that holds a code block of its own ends at that block's closing fence, unless its own fence is longer.
    The fence that was meant to close it then opens a block with no language.
    """
    leaks, start = [], None
    for block in document.blocks:
        if not block.fence:
            continue
        if start is not None and not block.info:
            leaks.append(range(start, block.start))
            start = None
        inner_openers = len(re.findall(rf"\n[ \t]*{block.fence}[A-Za-z]", block.text))
        if not block.info:  # it may be a closer that was read as an opener, and so run on into the next sample
            inner_openers -= 1
        if inner_openers > 0 and start is None:
            start = block.end
    return leaks


def is_within(ranges: list[range], offset: int) -> bool:
    """`ranges` are in order, and do not overlap."""
    index = bisect_right(ranges, offset, key=lambda each: each.start)
    return index > 0 and offset in ranges[index - 1]
