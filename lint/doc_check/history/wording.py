"""Whether an old version of a document has a line, in the same words or in others."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from doc_check.core.haystack import Haystack
from doc_check.core.text import Source

_REACH = 150  # characters compared on each side of the phrase, which bounds the work for a very long line
_LEAST_LIKENESS = 0.5  # the share of words that two wordings have in common; with less, a line says something new
_FEWEST_WORDS_TO_WRAP = 6  # a shorter line may be part of an old paragraph by chance


class Line(NamedTuple):
    path: str
    text: str
    phrase: str  # the part that every wording of the line must have

    @staticmethod
    def around(source: Source, start: int, end: int) -> "Line":
        phrase = source.text[start:end].partition("\n")[0]
        return Line(source.path, source.line_text(source.line_at(start)).strip(), phrase.strip())


class Text(Haystack):
    """One version of a document."""

    @cached_property
    def lines(self) -> set[str]:
        return set(map(str.strip, self.text.split("\n")))

    def wording_of(self, line: Line, newer: "Text", newer_wording: str) -> str | None:
        """The line as this version has it. One that the newer version still has is another line."""
        for known in line.text, newer_wording:
            if known in self.lines:
                return known
        for other in self._lines_with(line.phrase):
            if other not in newer.lines and (_is_rewording(other, line) or self.says_the_same(other, line.text)):
                return other
        return None

    def says_the_same(self, wording: str, newer_wording: str) -> bool:
        """Bullets, numbering, emphasis and spaces are no part of the wording, and nor is where a paragraph wraps."""
        if wording == newer_wording:
            return True
        words = _words(newer_wording.lstrip("0123456789"))
        if words == _words(wording.lstrip("0123456789")):
            return True
        return len(words) >= _FEWEST_WORDS_TO_WRAP and newer_wording not in wording and newer_wording in self._unwrapped

    @cached_property
    def _unwrapped(self) -> str:
        return " ".join(self.text.split())

    def _lines_with(self, phrase: str) -> Iterator[str]:
        """`b.py` is not in `a/b.py`, nor `3 tools` in `13 tools`."""
        text, line_end = self.text, 0
        for start in self.find(phrase):
            end = start + len(phrase)
            runs_in = start > 0 and re.fullmatch(r"(?a)[\w/-][\w.]", text[start - 1 : start + 1])
            if start >= line_end and not runs_in and not re.fullmatch(r"(?a)\w\w", text[end - 1 : end + 1]):
                line_start, line_end = self.line_around(start, len(text))
                yield text[line_start:line_end].strip()


def _words(text: str) -> list[str]:
    """Each character of a script with no spaces counts as a word."""
    return re.findall(r"[0-9A-Za-z_\u00c0-\u052f]+|\w", text)


def _is_rewording(old: str, line: Line) -> bool:
    before, after = _words_beside(old, line.phrase), _words_beside(line.text, line.phrase)
    return len(before & after) * 2 >= (len(before) + len(after)) * _LEAST_LIKENESS


def _words_beside(text: str, phrase: str) -> set[str]:
    """Each as its sorted letters, so that a word with two of them swapped is still itself."""
    before, _, after = text.partition(phrase)
    return {"".join(sorted(word)) for word in _words(f"{before[-_REACH:]} {after[:_REACH]}".lower())}
