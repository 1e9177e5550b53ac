"""The few words that a result shows."""

import re
from collections.abc import Mapping

from doc_check.search.terms import terms

SNIPPET_CHARACTERS = 200  # two lines of a terminal; ten results then cost an agent some 700 tokens
_STEP = 40  # how finely a long line is searched for its best part
_FOLLOWING_LINES = 4  # enough to get from a heading, over a blank line and a fence, to some text
_NO_WORDS = re.compile(r"[\s|:*_=-]*|\s*(?:```|~~~).*")


def snippet(text: str, line: int, rarity: Mapping[str, float]) -> str:
    """The line, or its part with the most of the query. A short line is followed by the next ones of its section."""
    first, *following = text.split("\n", line + _FOLLOWING_LINES)[line - 1 : line + _FOLLOWING_LINES]
    is_heading = first.startswith("#")
    shown = " ".join(first.lstrip("#").split())
    if len(shown) > SNIPPET_CHARACTERS:
        return _best_part(shown, rarity)
    for later in following:
        if later.startswith("#"):
            break
        if not _NO_WORDS.fullmatch(later):
            shown = " ".join([shown + ":" if is_heading else shown, *later.split()])
            is_heading = False
    return _part(shown, 0)


def _best_part(line: str, rarity: Mapping[str, float]) -> str:
    def weight(start: int) -> float:
        # The last step is left out, so that a match has some text after it and is never cut.
        found = terms(line[start : start + SNIPPET_CHARACTERS - _STEP])
        return sum(value for term, value in rarity.items() if term in found)

    return _part(line, max(range(0, len(line), _STEP), key=weight))


def _part(line: str, start: int) -> str:
    """Cut between words, where the script has spaces."""
    if start:
        start = line.rfind(" ", max(start - _STEP // 2, 0), start) + 1 or start
    end = start + SNIPPET_CHARACTERS
    if end < len(line) and (space := line.rfind(" ", end - _STEP // 2, end)) > 0:
        end = space
    return ("…" if start else "") + line[start:end] + ("…" if end < len(line) else "")
