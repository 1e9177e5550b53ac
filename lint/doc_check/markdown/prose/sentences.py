"""Where sentences start and end, in English, Korean, Japanese and Chinese.

Pass `Block.prose` where a full stop inside a code span must not count: its offsets are those of `Block.text`.
"""

import re
from collections.abc import Iterator

from doc_check.markdown.blocks import Block

# The text around a place is read this far, which holds any real sentence and keeps a huge paragraph from costing more.
REACH = 300
_LOOK_AROUND = 12  # characters beside a mark that decide whether it ends a sentence

_END = (
    r"(?!(?<=\d)\. \d\d?\b)"  # not within a date such as 2026. 3. 2
    r"""[.!?]+[*_)\]"'”’]*(?=\s|\Z)"""
    r"|[。！？]+[*_）」』”]*"
    r"|\n(?=[ \t]*(?:\n|\*\*|[-*+] |\d{1,2}[.)] ))"  # a blank line, or a line that opens with a label or a bullet
)
# An abbreviation, or the number of a step.
_BEFORE_INNER_STOP = r"(?i)(?:\b(?:e\.g|i\.e|cf|vs|approx|incl|esp)|(?:\A|[\n(:])[ \t]*\d\d?)\Z"


def sentences(text: str) -> list[str]:
    """Each with its closing mark, and without the white space around it."""
    found, start = [], 0
    for mark in _ends(text, 0, len(text)):
        found.append(text[start : mark.end()].strip())
        start = mark.end()
    found.append(text[start:].strip())
    return [sentence for sentence in found if sentence]


def sentence_before(text: str, offset: int) -> str:
    """The part of the sentence at `offset` that comes before it."""
    start = max(0, offset - REACH)
    for mark in _ends(text, start, offset):
        start = mark.end()
    return text[start:offset]


def sentence_after(text: str, offset: int) -> str:
    """The rest of the sentence from `offset` on, without its closing mark."""
    for mark in _ends(text, offset, offset + REACH):
        return text[offset : mark.start()]
    return text[offset : offset + REACH]


def sentence_around(block: Block, start: int, end: int) -> tuple[str, str]:
    """The sentence before and after a place. In code that is the line, and in a table the row."""
    if block.kind == "cell" and block.parent:
        block = block.parent
    before = sentence_before(block.text, start - block.start)
    after = sentence_after(block.text, end - block.start)
    if block.kind == "code":
        return before.rpartition("\n")[2], after.partition("\n")[0]
    return before, after


def ends_with_colon(text: str) -> bool:
    """As a lead-in does, in bold or not."""
    return text.rstrip("*_ ").endswith((":", "："))


def is_in_quotes(before: str) -> bool:
    """Whether a quotation is still open after these words."""
    return sum(map(before.count, '"“”「」')) % 2 == 1


def _ends(text: str, start: int, stop: int) -> Iterator[re.Match[str]]:
    """The marks that end a sentence and lie in `text[start:stop]`."""
    inner_stop = re.compile(_BEFORE_INNER_STOP, re.ASCII)
    for mark in re.compile(_END).finditer(text, start, stop + _LOOK_AROUND):
        if mark.end() > stop:
            return
        if mark[0][0] != "." or not inner_stop.search(text, max(0, mark.start() - _LOOK_AROUND), mark.start()):
            yield mark
