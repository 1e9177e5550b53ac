"""Apply edits to a file's original bytes, in memory."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from doc_check.core.findings import Edit
from doc_check.core.text import NEWLINE, bom_of
from doc_check.edit.writer.files import planned_bytes
from doc_check.files.tree import Repo


def edited(repo: Repo, edits: Iterable[Edit]) -> dict[str, bytes]:
    """The new content of each file that the edits change."""
    by_file, changes = defaultdict(list), {}
    for edit in edits:
        by_file[edit.path].append(edit)
    for path in sorted(by_file):
        old = planned_bytes(repo, path)
        new = splice(old or b"", by_file[path])
        if new != old:
            changes[path] = new
    return changes


def splice(data: bytes, edits: list[Edit]) -> bytes:
    """Apply edits, keeping the BOM and the file's line endings. Of edits that overlap, the first wins."""
    bom = bom_of(data)
    text = data[len(bom) :].decode("utf-8", "surrogateescape")
    starts = [0]
    for ending in NEWLINE.finditer(text):
        starts.append(ending.end())
    starts.append(len(text))
    newline = "\n"
    if first_ending := NEWLINE.search(text):
        newline = first_ending[0]

    def offset(line: int, column: int) -> int:
        start = starts[line - 1]
        return start + _width(text[start : starts[min(line, len(starts) - 1)]], column - 1)

    def offsets(edit: Edit) -> tuple[int, int]:
        if not (span := edit.span):
            return 0, len(text)
        return offset(span.line, span.column), offset(span.end_line, span.end_column)

    pieces: list[str] = []
    position = 0
    for edit in sorted(dict.fromkeys(edits), key=offsets):
        start, end = offsets(edit)
        if start >= position:
            pieces += text[position:start], edit.text.replace("\n", newline)
            position = end
    return bom + "".join([*pieces, text[position:]]).encode("utf-8", "surrogateescape")


def _width(line: str, columns: int) -> int:
    """Columns count in decoded text, where one replacement character may stand for several bad bytes."""

    def decoded_length(width: int) -> int:
        return len(line[:width].encode("utf-8", "surrogateescape").decode("utf-8", "replace"))

    if decoded_length(len(line)) == len(line):
        return columns
    return bisect_right(range(len(line) + 1), columns, key=decoded_length) - 1
