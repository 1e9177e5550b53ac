"""An edit to a document, as the lines that it rewrote."""

from typing import NamedTuple

from doc_check.agents.sync.change import differences
from doc_check.agents.sync.passages import Passage
from doc_check.core.text import decode
from doc_check.files.revision import FileChange


class Rewrite(NamedTuple):
    """Some lines of a document, and what took their place."""

    line: int  # in the edited text
    before: str
    after: str
    passages: list[Passage]  # the affected ones that it lies in

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.after.count("\n") + 1)


class DocumentEdit:
    def __init__(self, path: str, change: FileChange, passages: list[Passage]) -> None:
        """`passages` are those of the text before the edit."""
        self.path = path
        self.change = change
        self.affected_lines: dict[int, Passage] = {}
        for passage in passages:
            if passage.document.path == path:
                self.affected_lines |= dict.fromkeys(passage.lines, passage)
        self.rewrites: list[Rewrite] = []
        self.outside: list[Rewrite] = []  # those that do not keep to the passages
        self.changed_lines = 0
        old, new = whole_lines(change.old), whole_lines(change.new)
        for removed, added in differences(old, new):
            before, after = old[removed.start : removed.stop], new[added.start : added.stop]
            # An insertion removes no line, so it lies in the passages next to it.
            numbers = range(removed.start + 1, removed.stop + 1) or range(removed.start, removed.start + 2)
            around = [self.affected_lines[number] for number in numbers if number in self.affected_lines]
            rewrite = Rewrite(added.start + 1, _text(before), _text(after), around)
            self.rewrites.append(rewrite)
            self.changed_lines += max(len(before), len(after))
            if not around or not self._is_inside(around[0], removed, before, after):
                self.outside.append(rewrite)

    def _is_inside(self, passage: Passage, removed: range, before: list[bytes], after: list[bytes]) -> bool:
        for number, line in enumerate(before, removed.start + 1):
            if line.strip() and number not in self.affected_lines:
                return False
        # At a passage's edge, one more blank line starts a block of its own.
        is_interior = removed.start in passage.lines and removed.stop + 1 in passage.lines
        return is_interior or _blank_lines(after) <= _blank_lines(before)


def whole_lines(data: bytes | None) -> list[bytes]:
    """Line endings count, so that converting a file is seen for what it is. A missing last one does not."""
    lines = (data or b"").splitlines(keepends=True)
    if lines and not lines[-1].endswith((b"\n", b"\r")):
        lines[-1] += b"\r\n" if lines[0].endswith(b"\r\n") else b"\n"
    return lines


def _blank_lines(lines: list[bytes]) -> int:
    return sum(line.isspace() for line in lines)


def _text(lines: list[bytes]) -> str:
    return decode(b"".join(lines)).removesuffix("\n")
