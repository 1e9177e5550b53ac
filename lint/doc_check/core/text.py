"""Text with lines and columns, and text that is safe to print."""

import codecs
import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate

from doc_check.core.findings import Span
from doc_check.core.rows import Rows

NEWLINE = re.compile(r"\r\n?|\n")
_CONTROL = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))


def decode(data: bytes) -> str:
    """The text as the agent decodes it, with no BOM and with `\\n` for every line ending."""
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def words_in(data: bytes) -> list[bytes]:
    """The runs of ASCII letters, digits and underscores."""
    return data.translate(_ONLY_WORDS).split()


def bom_of(data: bytes) -> bytes:
    """The byte order mark that the data starts with, or nothing."""
    if data.startswith(codecs.BOM_UTF8):
        return codecs.BOM_UTF8
    return b""


def printable(text: str) -> str:
    """One line that cannot drive a terminal: control characters and undecodable bytes become escapes."""
    if text.isprintable():  # nearly always, and the pattern is slow to compile
        return text
    return re.sub(_CONTROL, lambda match: ascii(match[0])[1:-1], text)


def without_ci_commands(text: str) -> str:
    """GitHub's runner takes `##[x]` for a command, wherever it stands in a line."""
    return text.replace("##[", "##\\[")


def fence_around(text: str) -> str:
    """The backticks of a code block that nothing in the text can close."""
    return max(["``", *re.findall("`+", text)], key=len) + "`"


def plural(count: int, noun: str) -> str:
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}s"


class Source:
    """A file's decoded text. Offsets into `text` count from 0, lines and columns from 1."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.rows = Rows({})

    @cached_property
    def lines(self) -> list[str]:
        if not self.text:
            return []
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        """The offset of each line, and of the line after the last."""
        lengths = [len(line) + 1 for line in self.lines]
        return list(accumulate(lengths, initial=0))

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_text(self, line: int) -> str:
        if 0 < line <= len(self.lines):
            return self.lines[line - 1]
        return ""

    def text_of(self, lines: range) -> str:
        """These whole lines, with their line endings."""
        if not lines:
            return ""
        return self.text[self.offset(lines.start) : self.offset(lines.stop)]

    def offset(self, line: int, column: int = 1) -> int:
        return self.line_starts[min(line, len(self.line_starts)) - 1] + column - 1

    def span(self, start: int, end: int) -> Span:
        line, end_line = self.line_at(start), self.line_at(end)
        return Span(line, start - self.offset(line) + 1, end_line, end - self.offset(end_line) + 1)

    def line_span(self, line: int) -> Span:
        return Span(line, 1, line, len(self.line_text(line)) + 1)
