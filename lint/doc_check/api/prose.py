"""Reading running text in English, Korean, Japanese and Chinese."""

import re
from typing import NamedTuple

from doc_check.core import words
from doc_check.core.store import stored
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.prose.dates import Date, date_in
from doc_check.markdown.prose.sentences import is_in_quotes, sentence_after, sentence_before, sentences

__all__ = ["Date", "date_in", "sentence_after", "sentence_before", "sentences", "statements", "time_bound_claims"]


class Statement(NamedTuple):
    """A paragraph, an item's text, a table's row or a listing, in a form that shows when two say the same."""

    start: int
    end: int
    words: str  # in lower case, with no markup, punctuation or wrapping


@stored(Statement)
def statements(document: Document) -> list[Statement]:
    found = []
    for block in document.blocks:
        if block.kind in ("paragraph", "row", "code") and (said := re.findall(r"\w+", block.text.lower())):
            found.append(Statement(block.start, block.end, " ".join(said)))
    return found


def time_bound_claims(document: Document) -> list[tuple[Block, int, int]]:
    """The block, start and end of each statement such as "not yet implemented", conditions and quotations aside."""
    claims, found = words.pattern("claims.time-bound"), []
    for block in document.blocks:
        if block.kind not in ("paragraph", "heading", "cell") or not claims.search(block.text):
            continue
        for claim in claims.finditer(block.prose):
            before = sentence_before(block.prose, claim.start())
            after = ""
            if not claim[0].isascii():  # Korean, Japanese and Chinese put the condition after the clause
                after = sentence_after(block.prose, claim.end())
            if not is_in_quotes(before) and not words.pattern("claims.conditional").search(f"{before} {after}"):
                found.append((block, block.start + claim.start(), block.start + claim.end()))
    return found
