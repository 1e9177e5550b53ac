"""Which lines each file receives when text moves."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from doc_check.core.text import Source
from doc_check.markdown.document import Document

Line = int | str  # a line of the source by its number, or new text
Layout = dict[str, list[Line]]  # what each file receives


class Companion(NamedTuple):
    """Lines that serve others from a distance, such as a link definition, and so must be in the same file."""

    lines: range
    users: set[int]


def runs(lines: Iterable[int]) -> list[range]:
    """Line numbers as ranges."""
    found: list[range] = []
    for line in lines:
        if found and found[-1].stop == line:
            found[-1] = range(found[-1].start, line + 1)
        else:
            found.append(range(line, line + 1))
    return found


def text_of_line(source: Source, item: Line) -> str:
    if isinstance(item, str):
        return item
    return source.line_text(item)


def tidied(source: Source, items: list[Line]) -> list[Line]:
    """An empty string asks for a blank line, and is dropped where there is one already. None stands at the end."""
    kept: list[Line] = []
    for item in items:
        if item != "" or (kept and text_of_line(source, kept[-1]).strip()):
            kept.append(item)
    while kept and not text_of_line(source, kept[-1]).strip():
        kept.pop()
    return kept


def definitions(document: Document) -> list[Companion]:
    """The link definitions and footnotes."""
    users = defaultdict(set)
    for block in document.blocks:
        for inline in block.inlines:
            for label in [inline.label, *re.findall(r"\[(\^[^\]\s]+)\](?!:)", inline.value)]:
                users[label.upper()].add(document.line_at(inline.start))
    found = []
    for block in document.top_blocks:
        lines = range(block.line, block.end_line + 1)
        if block.kind == "definition":
            found.append(Companion(lines, users[block.info.upper()]))
        elif block.kind == "paragraph" and block.text.startswith("[^"):  # footnotes in a row are one paragraph
            found.append(Companion(lines, set()))
            for label in re.findall(r"\[(\^[^\]\s]+)\]:", block.text.upper()):
                found[-1].users.update(users[label])
    return found


def files_by_line(layout: Layout) -> dict[Line, list[str]]:
    files = defaultdict(list)
    for path, items in layout.items():
        for item in items:
            files[item].append(path)
    return files


def accompanied(layout: Layout, companions: list[Companion]) -> Layout:
    """Each companion that is in use goes to the end of every file that needs it, and leaves a file that does not."""
    files = files_by_line(layout)
    result = {path: list(items) for path, items in layout.items()}
    unwanted: dict[str, set[Line]] = defaultdict(set)
    for lines, users in companions:
        needing = set()
        for user in users:
            needing.update(files[user])
        for path in needing.difference(files[lines.start]):
            if result[path][-1] != lines.start - 1:
                result[path].append("")
            result[path] += lines
        for path in files[lines.start]:
            if needing and path not in needing:
                unwanted[path].update(lines)
    for path, gone in unwanted.items():
        result[path] = [item for item in result[path] if item not in gone]
    return result
