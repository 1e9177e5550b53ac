"""What the words around a name say of it: that it is gone, an example, yet to be made, and so on."""

import re
from functools import cached_property

from doc_check.core import words
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.refs.index import ReferenceIndex

_REACH = 300  # characters on each side
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!\d)[.!?](?=\s)|[。！？]|\n(?=\s*\*\*)")
_PATH_IN_TEXT = re.compile(r"(?<![\w.-])(?!e\.g|github\.com)[\w-]*+[./][\w./-]*\w", re.ASCII)
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|§.*')  # a cited title
_CODE_COMMENT = re.compile(r"(?:^|\s)(?:#|//|←|<-|\().*")


class Surroundings:
    """The sentence that holds `document.text[start:end]`, and the headings and lead-ins above it."""

    def __init__(self, document: Document, block: Block, start: int, end: int) -> None:
        self._document = document
        self._block = block
        self._start = start
        self._end = end

    @property
    def is_past_or_denied(self) -> bool:
        """Whether the text itself knows that the thing is absent. That excuses even what git shows to be gone."""
        # "No `a` or `b`" denies both.
        before = self._sentence[0].rstrip("`*_ \n").removesuffix(" or").rstrip("`*_ \n")
        return (
            self.says("gone")
            or self._is_struck_out
            or any(match.end() == len(before) for match in words.pattern("references.denied").finditer(before))
            or self._is_prohibited
            or self.lead_in_says("gone")
            or self.heading_says("gone")
            or self.heading_says("past")
            or any(words.pattern("dates.date").match(title.lstrip("[(* ")) for title in self._titles)
        )

    @property
    def is_hypothetical(self) -> bool:
        """Whether the thing need not exist: an example, optional, still to be made, or another project's."""
        return (
            any(self.says(name) or self.lead_in_says(name) for name in ("optional", "elsewhere", "unmade"))
            or any(
                _has(name, self._sentence[0]) or self.lead_in_says(name) for name in ("example", "making", "forbidden")
            )
            or any(self.heading_says(name) for name in ("example", "elsewhere", "forbidden", "unmade"))
        )

    @property
    def is_to_be_made(self) -> bool:
        return self.says("unmade") or _has("making", self._sentence[0][-40:])

    @property
    def introduces_example(self) -> bool:
        """Whether a word such as "e.g." or "Good:" leads straight into the span's clause."""
        return words.pattern("references.example-opener").search(self._sentence[0][-60:]) is not None

    def says(self, name: str) -> bool:
        """Whether the sentence has a word of the list `references.NAME`."""
        return _has(name, " ".join(self._sentence))

    def lead_in_says(self, name: str) -> bool:
        return any(_has(name, text) for text in self._lead_ins)

    def heading_says(self, name: str) -> bool:
        return any(_has(name, title) for title in self._titles)

    @property
    def _is_prohibited(self) -> bool:
        # "Never edit `x`" takes `x` to exist; "never create `x`" does not.
        before = self._sentence[0]
        return _has("forbidden", before) and (_has("making", before) or _has("unmade", before))

    @property
    def _is_struck_out(self) -> bool:
        return self._block.text.count("~~", 0, self._start - self._block.start) % 2 == 1

    @cached_property
    def _sentence(self) -> tuple[str, str]:
        """The words before and after the span. In code they are the comments; in a table, the whole row."""
        block, document = self._block, self._document
        if block.kind == "code":
            line = document.line_at(self._start)
            above = document.line_text(line - 1).strip()
            remark = _CODE_COMMENT.search(document.line_text(line)[self._end - document.offset(line) :])
            return _words(above if above.startswith(("#", "//")) else ""), _words(remark[0] if remark else "")
        at, prose = self._start - block.start, block.prose
        before = _SENTENCE_END.split(prose[max(0, at - _REACH) : at])[-1]
        after = _SENTENCE_END.split(prose[self._end - block.start :][:_REACH])[0]
        if block.kind == "cell" and block.parent:
            after += " ".join(["", *(cell.prose[:_REACH] for cell in block.parent.children[:10] if cell is not block)])
        return _words(before), _words(_QUOTED.sub(" ", after))

    @cached_property
    def _lead_ins(self) -> list[str]:
        blocks = ReferenceIndex.introducers(self._document, self._block)
        found = [block.prose[-_REACH:] for block in blocks if block is not self._block and _leads_in(block)]
        table = next((block for block in self._block.ancestors() if block.kind == "table"), None)
        if table and self._block.parent:
            column = self._block.parent.children.index(self._block)
            found += [cell.prose for cell in table.children[0].children[column : column + 1]]
        return [_words(_SENTENCE_END.split(text.rstrip())[-1]) for text in found]

    @cached_property
    def _titles(self) -> list[str]:
        headings = self._document.headings_over(self._start)
        # The title of the whole document says little about one line.
        return [_words(each.block.prose).strip() for each in headings if each.block.level > 1 or len(headings) == 1]


def _leads_in(block: Block) -> bool:
    in_item = block.parent is not None and block.parent.kind == "item"
    return block.kind == "paragraph" and (
        in_item or block.text.rstrip("*_ ").endswith((":", "：")) or len(block.text) < 40
    )


def _words(text: str) -> str:
    """A word inside a path, as in `docs/removed.md`, says nothing."""
    return _PATH_IN_TEXT.sub(" ", text)


def _has(name: str, text: str) -> bool:
    return words.pattern(f"references.{name}").search(text) is not None
