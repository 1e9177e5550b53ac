"""Where a document names something of the code."""

import re
from collections.abc import Iterator

from doc_check.core.kinds import classify
from doc_check.markdown.document import Document


def mentions(document: Document, pattern: str) -> Iterator[re.Match[str]]:
    """The matches in text, tables and listings, but not in frontmatter or HTML."""
    for match in re.finditer(pattern, document.text):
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
