"""A text that is searched for many phrases."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from doc_check.core.text import words_in

FEW_SEARCHES = 200
SHORT_TEXT = 20_000  # characters, which are searched as quickly as an index is


class Haystack:
    def __init__(self, text: str) -> None:
        self.text = text
        self._searches = 0

    def find(self, phrase: str) -> Iterator[int]:
        """The offset of each place where a phrase stands as whole words, and perhaps of some where it does not."""
        for start, end in self._stretches(phrase):
            start = self.text.find(phrase, start, end)
            while start >= 0:
                yield start
                start = self.text.find(phrase, start + len(phrase), end)

    def line_around(self, offset: int, reach: int) -> tuple[int, int]:
        """Where the line starts and ends, or the part of it that is within reach."""
        first, last = max(0, offset - reach), min(len(self.text), offset + reach)
        start, end = self.text.rfind("\n", first, offset), self.text.find("\n", offset, last)
        if end < 0:
            end = last
        return max(first, start + 1), end

    def _stretches(self, phrase: str) -> list[tuple[int, int]]:
        if not phrase:
            return []
        self._searches += 1
        is_worth_indexing = self._searches > FEW_SEARCHES and len(self.text) > SHORT_TEXT
        if is_worth_indexing and (words := words_in(phrase.encode(errors="replace"))):
            return min((self._lines_by_word.get(word, []) for word in words), key=len)
        return [(0, len(self.text))]

    @cached_property
    def _lines_by_word(self) -> dict[bytes, list[tuple[int, int]]]:
        index = defaultdict(list)
        start = 0
        for line in self.text.split("\n"):
            stretch = start, start + len(line)
            for word in set(words_in(line.encode(errors="replace"))):
                index[word].append(stretch)
            start += len(line) + 1
        return index
