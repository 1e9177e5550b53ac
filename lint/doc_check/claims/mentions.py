"""Where a document names something of the code."""

import re
from collections.abc import Iterator

from doc_check.core.kinds import classify
from doc_check.markdown.document import Document


def mentions(document: Document, pattern: str) -> Iterator[re.Match[str]]:
    """The matches in text, tables and listings, but not in frontmatter or HTML."""
    return _outside_markup(document, re.finditer(pattern, document.text))


def mentions_with_a_figure(document: Document, pattern: str) -> Iterator[re.Match[str]]:
    """For a pattern that needs a digit and stays on one line. To pass over other lines is three times as quick."""
    text, compiled = document.text, re.compile(pattern)
    for from_digit in re.finditer(r"[0-9].*", text):
        line_start = text.rfind("\n", 0, from_digit.start()) + 1
        yield from _outside_markup(document, compiled.finditer(text, line_start, from_digit.end()))


def _outside_markup(document: Document, matches: Iterator[re.Match[str]]) -> Iterator[re.Match[str]]:
    for match in matches:
        block = document.block_at(match.start())
        if block and block.kind in ("paragraph", "heading", "cell", "code"):
            yield match


def is_in_running_text(document: Document, offset: int) -> bool:
    """Not in a heading, a listing or a code span."""
    block = document.block_at(offset)
    if not block or block.kind not in ("paragraph", "cell"):
        return False
    return not block.prose[offset - block.start].isspace()


def is_for_any_project(path: str) -> bool:
    """Skills and templates also tell of the tools of other projects."""
    kind = classify(path)
    return kind.is_reusable or kind.is_template


def is_coined(name: str) -> bool:
    """Whether it cannot be a word of the language, as `timeout` or `Client` can."""
    return not name.isalpha() or not (name[1:].islower() or name.isupper())
