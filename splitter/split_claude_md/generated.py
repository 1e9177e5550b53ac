"""Blocks that another tool writes between two comments."""

import re
from collections import defaultdict
from typing import NamedTuple

from doc_check.markdown.document import Comment, Document

_BEGIN, _END = {"begin", "start"}, {"end", "stop", "finish"}
# A tool that rewrites the whole file spares what stands between such markers.
_HAND_WRITTEN = {"manual", "custom", "user"}
_FORMATTERS = {"prettier", "markdownlint", "vale", "cspell", "textlint", "summary"}


class Pair(NamedTuple):
    lines: range  # from the first comment to the second
    words: frozenset[str]

    @property
    def is_hand_written(self) -> bool:
        return bool(self.words & _HAND_WRITTEN) and "generated" not in self.words

    @property
    def is_generated(self) -> bool:
        return not self.is_hand_written and not self.words & _FORMATTERS


def comment_pairs(document: Document) -> list[Pair]:
    """An end comment closes the last comment of its name, or else the last one that says BEGIN or START."""
    pairs = []
    by_name: dict[str, list[Comment]] = defaultdict(list)
    begun: list[Comment] = []
    closed: set[int] = set()
    for comment in document.comments:
        words = _words(comment)
        name = next((word for word in words if word not in _BEGIN | _END), "")
        if not _ends(comment, words):
            by_name[name].append(comment)
            begun += [comment] if _BEGIN.intersection(words) else []
            continue
        for candidates in by_name[name], begun:
            while candidates and candidates[-1].start in closed:
                candidates.pop()
            if candidates:
                opener = candidates.pop()
                closed.add(opener.start)
                lines = range(document.line_at(opener.start), document.line_at(comment.end - 1) + 1)
                pairs.append(Pair(lines, frozenset(_words(opener))))
                break
    return pairs


def _words(comment: Comment) -> list[str]:
    return re.findall(r"[^\W_]+", comment.text[:200].lower().replace("tocstop", "toc stop"))


def _ends(comment: Comment, words: list[str]) -> bool:
    marks = [word for word in words if word in _BEGIN | _END]
    return comment.text.lstrip(" #").startswith("/") or (bool(marks) and marks[0] in _END)
