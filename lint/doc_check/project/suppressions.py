"""`<!-- doc-check: ignore[rule] -->` and `<!-- doc-check: ignore-file[rule] -->`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from doc_check.markdown.document import Comment, Document

_DIRECTIVE = re.compile(r"\s*doc-check:\s*(?:ignore(?P<file>-file)?\[(?P<rules>[^\]]*)\])?")


@dataclass(eq=False)
class Suppression:
    """One rule of one comment. `rule` is empty when the comment is malformed."""

    document: Document
    comment: Comment
    rule: str
    lines: range
    used: bool = False


def suppressions_in(document: Document) -> Iterator[Suppression]:
    for comment in document.comments if "doc-check:" in document.text else ():
        if directive := _DIRECTIVE.match(comment.text):
            lines = range(1, len(document.lines) + 2) if directive["file"] else _silenced_lines(document, comment)
            for rule in (directive["rules"] or "").split(","):
                yield Suppression(document, comment, rule.strip(), lines)


def _silenced_lines(document: Document, comment: Comment) -> range:
    block, line = comment.block, document.line_at(comment.start)
    if not comment.is_block or block.plain.strip():
        return range(line, document.line_at(comment.end) + 1)
    # Other suppressions may stand between a comment and its block, and at an item's end the next item is meant.
    index = bisect_right(document.blocks, comment.end, key=lambda each: each.start)
    for following in document.blocks[index : index + 10]:
        if not (following.kind == "html" and _DIRECTIVE.match(following.text.removeprefix("<!--"))):
            return range(block.line, following.end_line + 1)
    return range(line, line + 1)
