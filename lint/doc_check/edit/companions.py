"""Lines that serve others from a distance, such as link definitions, and so must be in the same file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from doc_check.edit.layout import Copy, Layout, source_line
from doc_check.markdown.document import Document

_FOOTNOTE = re.compile(r"\[(\^[^\]\s]+)\](:)?")


class Companion(NamedTuple):
    lines: tuple[int, ...]
    users: frozenset[int]  # the lines that need it


def definitions(document: Document) -> list[Companion]:
    """The link definitions and footnotes that are in use."""
    lines: dict[str, list[int]] = defaultdict(list)
    users: dict[str, set[int]] = defaultdict(set)
    for block in document.blocks if "]:" in document.text else ():
        note = _FOOTNOTE.match(block.text)
        if block.kind == "paragraph" and note and note[2]:
            # Footnotes on lines that follow each other are one paragraph, and travel together.
            labels = [each[1].upper() for each in _FOOTNOTE.finditer(block.text) if each[2]]
        else:
            labels = [block.info.upper()] if block.kind == "definition" else []
        for label in labels:
            lines[label] += range(block.line, block.end_line + 1) if not block.parent else ()
        for inline in block.inlines:
            notes = _FOOTNOTE.findall(inline.value) if inline.kind == "text" else []
            for label in [inline.label, *(name for name, colon in notes if not colon)]:
                users[label.upper()].add(document.line_at(inline.start))
    by_lines: dict[tuple[int, ...], set[int]] = defaultdict(set)
    for label, numbers in lines.items():
        by_lines[tuple(numbers)] |= users[label]
    return [Companion(numbers, frozenset(used)) for numbers, used in by_lines.items() if numbers and used]


def accompanied(layout: Layout, companions: Iterable[Companion]) -> Layout:
    """Each companion goes to the end of every file that needs it, and leaves a file that does not."""
    holders: dict[int, list[str]] = defaultdict(list)
    for path, items in layout.items():
        for item in items:
            if not isinstance(item, str):
                holders[source_line(item)].append(path)
    gone: set[int] = set()
    added: Layout = defaultdict(list)
    follows: dict[str, int] = {}
    for companion in companions:
        home = holders[companion.lines[0]][:1]
        needing = sorted(set[str]().union(*(holders[user] for user in companion.users)))
        if needing and not set(home) & set(needing):
            gone.update(companion.lines)
            home = needing[:1]
        for path in needing:
            if path not in home or companion.lines[0] in gone:
                if follows.get(path) != companion.lines[0] - 1:
                    added[path].append("")
                added[path] += companion.lines if path in home else map(Copy, companion.lines)
                follows[path] = companion.lines[-1]
    result: Layout = {}
    for path, items in layout.items():
        result[path] = [item for item in items if item not in gone] + added[path]
    return result
