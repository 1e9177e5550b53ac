"""Each `@word`, and how Claude Code reads it."""

import re
from bisect import bisect_right
from typing import Literal, NamedTuple

from doc_check.core.store import by_content
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.inline import Inline

TOLERATED_PUNCTUATION = ".,:;?!)]"
_WORD = r"(?=[A-Za-z0-9._/-]|~/)(?:\\ |[^\s\\])+"


class AtWord(NamedTuple):
    start: int  # of the `@`
    block: Block
    place: Literal["text", "html", "literal"]  # the last is code, a comment or an image's text
    readings: tuple[str, ...]  # the words that Claude Code takes for a path, as written; none if it sees no import

    @property
    def rest_of_line(self) -> str:
        return self.block.text[self.start - self.block.start + 1 :][:400].partition("\n")[0]


def spellings(reading: str) -> list[str]:
    """The paths that Claude Code tries for a word, in order. It forgives punctuation after `.md` only."""
    path = reading.partition("#")[0].replace("\\ ", " ")
    bare = path.rstrip(TOLERATED_PUNCTUATION)
    if bare != path and bare.lower().endswith(".md"):
        return [path, bare]
    if path:
        return [path]
    return []


@by_content
def at_words(document: Document) -> list[AtWord]:
    found = []
    for match in re.finditer("@", document.text):
        at = match.start()
        block = document.block_at(at)
        if block and block.kind in ("paragraph", "heading", "cell", "html"):
            index = bisect_right(block.inlines, at, key=lambda inline: inline.start)
            if index and at < block.inlines[index - 1].end:
                found.append(_at_word(document.text, block, block.inlines[index - 1], at))
    return found


def _at_word(text: str, block: Block, inline: Inline, at: int) -> AtWord:
    is_running = inline.kind == "text" and inline.within != "image"
    # Of HTML, only what follows a leading comment is scanned.
    if is_running and block.kind == "html" and not block.text.startswith("<!--"):
        return AtWord(at, block, "html", ())
    limits = []
    # Claude Code knows no tables, so a pipe with no padding joins the word.
    follows_pipe = block.kind == "cell" and text[at - 1] == "|"
    if is_running and (text[at - 1].isspace() or at == inline.start) and not follows_pipe:
        limit = inline.end
        if block.kind == "cell" and inline.end == block.end:
            limit += 1
        limits.append(limit)
    # It also scans the raw text of a list item, markup and all.
    is_in_item = block.kind in ("paragraph", "cell") and any(outer.kind == "item" for outer in block.ancestors())
    if is_in_item and text[at - 1].isspace():
        limits.append(block.end)
    readings = []
    for limit in limits:
        word = re.compile(_WORD).match(text, at + 1, limit)
        if word and word[0] not in readings:
            readings.append(word[0])
    if is_running:
        return AtWord(at, block, "text", tuple(readings))
    return AtWord(at, block, "literal", tuple(readings))
