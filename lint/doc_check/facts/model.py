"""What the readers of facts find."""

import re
from typing import Literal, NamedTuple

from doc_check.core.findings import Span
from doc_check.core.text import Source


class TextRange(NamedTuple):
    """A stretch of one file."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def span(self) -> Span:
        return self.source.span(self.start, self.end)

    @property
    def address(self) -> str:
        """Such as `CLAUDE.md:12`."""
        return f"{self.source.path}:{self.source.line_at(self.start)}"


def place_of(value: str, name: str, source: Source) -> TextRange:
    """Where a file of settings has a value: after its name if that can be found, or else anywhere, or at the start."""
    written = re.escape(value)
    match = re.search(rf"(?i){re.escape(name)}\W+({written})", source.text) or re.search(f"({written})", source.text)
    return TextRange(source, *(match.span(1) if match else (0, 0)))


class StatedFact(NamedTuple):
    """Something that a document states and that the repository can confirm."""

    kind: Literal["version", "package manager", "count", "declared"]
    stated: TextRange
    is_stale: bool
    actual: str = ""  # what the repository has
    origin: str = ""  # the file, folder or glob that has it
    evidence: TextRange | None = None  # the place in that file
    correction: str | None = None  # the text to put in the place of `stated`, when that is certain


class DeclaredFact(NamedTuple):
    """A `[[fact]]` of the configuration."""

    says: str
    span: Span | None  # where the configuration has those words
    value: str  # empty when there is a fault, or no file to count
    fault: str  # why the value cannot be read
    is_mentioned: bool


class Repeat(NamedTuple):
    first: TextRange
    again: TextRange
    tokens: int


class Drift(NamedTuple):
    """Two copies of one statement, each as the value in which it differs, or as a whole list."""

    earlier: TextRange  # in load order, and then by path
    later: TextRange
    earlier_says: str
    later_says: str
    newer: Literal["earlier", "later", "unknown"] = "unknown"


class Quote(NamedTuple):
    """Words that one document attributes to another."""

    words: TextRange
    target: str
    is_there: bool
    elsewhere: TextRange | None = None
    left_in: str | None = None  # the commit that took them out of the target; empty for an uncommitted edit
