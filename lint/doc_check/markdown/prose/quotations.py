"""Words that a text attributes to a document, as in `CLAUDE.md says "keep it small"`, and how to find them there."""

import re
import unicodedata
from bisect import bisect_right
from itertools import pairwise

from doc_check.core import words
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.inline import unescape
from doc_check.markdown.prose.sentences import REACH, is_in_quotes, sentence_before
from doc_check.markdown.references.model import Piece

_FEWEST_WORDS = 3  # fewer are more often a label or a term
_QUOTED = r"[*_]*[\"“「『](?P<quoted>[^\"“”「」『』]{1,600})[\"”」』]"
_PAUSE = r"[\s*_]*[:：,，、]?\s*"
# The markup around a document's name: a span or a link, and a line or an anchor.
_NAME_START = r"[`*_\[@]*(?:[^][]*\]\()?\Z"
_NAME_END = r"(?::\d[\d-]*|#[\w%-]+)?(?:(?<!\s)[`*_\])])*"
# Korean, Japanese and Chinese are wrapped and spaced freely, so each of their characters counts as a word.
_WORD = "[0-9a-z\u00c0-\u024f\u0370-\u052f\u1e00-\u1eff]+|[^\\W_]"
_MARKUP = r"(?<=\])\([^()\s]*\)|\*|</?(?:b|i|em|strong|code|kbd|br) ?/?>"
_OMISSION = r"\.{3,}|…|\[[^\[\]]*\](?!\()"


def quotations_of(document: Document, block: Block, start: int, end: int) -> list[Piece]:
    """What the text quotes from the document whose path is written at `document.text[start:end]`, within `block`."""
    start, end = start - block.start, end - block.start
    around = block.text[max(0, start - REACH) : end + REACH]
    if block.kind == "code" or not re.search(r"[\"“「『]|[:：]\Z", around):
        return []
    if match := _quoted_beside(block.text, start, end):
        found = [Piece(match["quoted"], block.start + match.start("quoted"), block.start + match.end("quoted"))]
    else:
        found = _block_quote_after(document, block, end)
    sentence = sentence_before(block.text, start)
    if not found or is_in_quotes(sentence) or words.pattern("references.supposed").search(sentence):
        return []
    return [quotation for quotation in found if len(words_of(quotation.text)) >= _FEWEST_WORDS]


def _says() -> str:
    return rf"{_NAME_END}\s*(?:\w+ly |also |中)?{words.source('references.says')}(?: that)?{_PAUSE}"


def _quoted_beside(text: str, start: int, end: int) -> re.Match[str] | None:
    lead = max(0, start - REACH)
    forms = [_says() + _QUOTED, rf"{_NAME_END}\s*\w{{0,3}}\s*{_QUOTED}\s*{words.source('references.is-written')}"]
    if re.compile(rf"(?i)\b(?:according to|per) (?:the )?{_NAME_START}").search(text, lead, start):
        forms.append(_NAME_END + _PAUSE + _QUOTED)
    for form in forms:
        if match := re.compile(form).match(text, end):
            return match
    if not re.compile(r"[`*_]*\)").match(text, end):
        return None
    return re.compile(rf"(?<![^\s(])(?<!§ ){_QUOTED}[.,]?\s*\({_NAME_START}").search(text, lead, start)


def _block_quote_after(document: Document, block: Block, end: int) -> list[Piece]:
    """The paragraphs of a block quote that "says:" leads into."""
    index = bisect_right(document.blocks, block.start, key=lambda each: each.start)
    if index == len(document.blocks) or document.blocks[index].kind != "quote":
        return []
    if not re.compile(_says()).fullmatch(block.text, end):
        return []
    return [Piece(each.text, each.start, each.end) for each in document.blocks[index].children]


def words_of(text: str) -> list[str]:
    """So that wrapping, emphasis, punctuation and letter case do not count."""
    plain = unicodedata.normalize("NFKC", unescape(text)).casefold()
    return re.findall(_WORD, re.sub(_MARKUP, "", plain))


class Wording:
    """A text in which to look for quotations."""

    def __init__(self, text: str) -> None:
        lines = []
        self._line_starts = [0]
        for line in text.split("\n"):
            lines.append(" ".join(["", *words_of(line)]))  # a space stands before each word
            self._line_starts.append(self._line_starts[-1] + len(lines[-1]))
        self._words = "".join(lines) + " "
        self._pairs = set(pairwise(self._words.split()))

    def find(self, quotation: str) -> range | None:
        """The lines, from 1, of the first place that has it. An ellipsis or an [insertion] stands for any words."""
        places = []
        position = 0
        for text in re.split(_OMISSION, quotation):
            part = words_of(text)
            if not part:
                continue
            if not self._pairs.issuperset(pairwise(part)):  # far quicker than a search through a long text
                return None
            sought = f" {' '.join(part)} "
            start = self._words.find(sought, position)
            if start < 0:
                return None
            position = start + len(sought) - 1
            places += [start, position - 1]
        if not places:
            return None
        return range(bisect_right(self._line_starts, places[0]), bisect_right(self._line_starts, places[-1]) + 1)
