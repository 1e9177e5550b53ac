"""`<!-- doc-check: ignore[rule] -->` and `<!-- doc-check: ignore-file[rule] -->`."""

import re
from bisect import bisect_right

from doc_check.core.store import stored
from doc_check.markdown.document import Comment, Document

_DIRECTIVE = r"\s*doc-check:\s*(?:ignore(?P<file>-file)?\[(?P<rules>[^\]]*)\])?"
_MOST_STACKED = 10  # comments above one block


class Suppression:
    """One rule of one comment. `rule` is empty when the comment is malformed."""

    def __init__(self, document: Document, number: int, rule: str, first_line: int, last_line: int) -> None:
        self.document = document
        self.rule = rule
        self.lines = range(first_line, last_line + 1)
        self.used = False
        self._number = number

    @property
    def comment(self) -> Comment:
        return self.document.comments[self._number]


def suppressions_in(document: Document) -> list[Suppression]:
    return [Suppression(document, *row) for row in _directives(document) or ()]


@stored()
def _directives(document: Document) -> list[tuple[int, str, int, int]] | None:
    """None for most documents, which the store has at hand more quickly than an empty list."""
    if "doc-check:" not in document.text:
        return None
    rows = []
    for number, comment in enumerate(document.comments):
        if match := re.match(_DIRECTIVE, comment.text):
            lines = 1, len(document.lines) + 1
            if not match["file"]:
                lines = _silenced_lines(document, comment)
            for rule in (match["rules"] or "").split(","):
                rows.append((number, rule.strip(), *lines))
    return rows


def _silenced_lines(document: Document, comment: Comment) -> tuple[int, int]:
    if comment.is_block and not comment.block.plain.strip():
        # Other suppressions may stand between a comment and its block, and at an item's end the next item is meant.
        index = bisect_right(document.blocks, comment.end, key=lambda each: each.start)
        for following in document.blocks[index : index + _MOST_STACKED]:
            if following.kind != "html" or not re.match(_DIRECTIVE, following.text.removeprefix("<!--")):
                return comment.block.line, following.end_line
    return document.line_at(comment.start), document.line_at(comment.end)
