"""What to look for in the code, and in which files."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from doc_check.claims.code.files import CodeFile, Place, is_code, is_own
from doc_check.core.text import words_in


class WordIndex:
    """The files that have each word, in the order in which they were added."""

    def __init__(self) -> None:
        self.by_word: dict[bytes, list[str]] = defaultdict(list)

    def add(self, path: str, data: bytes) -> None:
        by_word = self.by_word
        for word in set(words_in(data)):
            by_word[word].append(path)

    def files_with(self, word: bytes) -> list[str]:
        return self.by_word.get(word, [])


class Search:
    """How the subjects of one kind of claim show in the code."""

    name = ""
    may_define = staticmethod(is_own)  # the files whose old versions are read for a definition

    def covers(self, path: str) -> bool:
        """Whether a use in this file keeps a subject alive."""
        return is_code(path)

    def spellings(self, subject: str) -> list[str]:
        return [subject]

    def is_use(self, subject: str, place: Place) -> bool:
        """It may read the place's own line, and no other."""
        return True

    def is_definition(self, subject: str, place: Place) -> bool:
        """Whether a use makes the subject the project's own, and not a library's or another program's."""
        raise NotImplementedError

    def clues(self, subject: str) -> list[list[bytes]]:
        """For each spelling, the words that a line must have."""
        return [words_in(spelling.encode()) for spelling in self.spellings(subject)]

    def suspects(self, subject: str, files_with: Callable[[bytes], list[str]]) -> list[str]:
        """The files that have the words of some spelling."""
        found: dict[str, None] = {}
        for words in self.clues(subject):
            fewest, *others = sorted(map(files_with, words), key=len)
            if others and fewest:
                shared = set(fewest).intersection(*others)
                fewest = [path for path in fewest if path in shared]
            found |= dict.fromkeys(fewest)
        return list(found)

    def uses(self, subject: str, file: CodeFile) -> Iterator[Place]:
        for spelling in self.spellings(subject):
            for place in file.places(spelling):
                if self.is_use(subject, place):
                    yield place

    def definition(self, subject: str, file: CodeFile) -> Place | None:
        for place in self.uses(subject, file):
            if self.is_definition(subject, place):
                return place
        return None
