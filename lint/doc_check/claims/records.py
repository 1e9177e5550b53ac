"""The parts of a live document that tell of the past: dated entries, ticked tasks, and what is called gone."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from doc_check.core import words
from doc_check.core.store import stored
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.prose.dates import day_in

_MAY_HAVE_RECORDS = r"20\d\d|~~|\[[xX]\]|<(?:del|s)>"
_DAY_AND_MONTH = r"\b[0-3]?\d([/.])[0-3]?\d\1(?=20\d\d\b)"  # in either order, so `day_in` cannot tell which day
_STRUCK = r"~~(?=\S)[^~]+~~|<(del|s)>.+?</\1>"
_PATH = r"(?a)[\w./-]*(?:/[A-Za-z_]|[A-Za-z_]/|\.[a-z])[\w./-]*"  # `notes/2026-01-05.md` dates nothing


def is_record(document: Document, offset: int) -> bool:
    return bisect_right(_borders(document), offset) % 2 == 1


@stored()
def _borders(document: Document) -> list[int]:
    """The offsets at which a record starts and ends, in turn."""
    borders: list[int] = []
    for start, end in sorted(_records(document)):
        if borders and start <= borders[-1]:
            borders[-1] = max(end, borders[-1])
        else:
            borders += start, end
    return borders


def _records(document: Document) -> Iterator[tuple[int, int]]:
    # The code spans that the next words call gone. People commit such a note before the removal, too.
    for remark in words.pattern("references.gone").finditer(document.text):
        yield max(0, document.text.rfind("`", 0, remark.start())), remark.start()
    if not re.search(_MAY_HAVE_RECORDS, document.text):
        return
    for section in document.sections:
        # The date in a document's title is that of its last revision.
        if (section.level > 1 or section is not document.sections[0]) and _is_dated(section.heading.block):
            yield section.start, section.end
    for block in document.blocks:
        if block.kind not in ("paragraph", "cell"):
            continue
        if _is_dated(block) or block.text.startswith(("[x] ", "[X] ")):
            # A cell speaks for its row, and the first paragraph of a list item or a block quote for all of that.
            if block.parent and (block.kind == "cell" or block.parent.children[0] is block):
                yield block.parent.start, block.parent.end
            yield block.start, block.end
        for struck in re.finditer(_STRUCK, block.text):
            yield block.start + struck.start(), block.start + struck.end()


def _is_dated(block: Block) -> bool:
    if not re.search(r"\d\d\d\d", block.text):
        return False
    prose = re.sub(_PATH, " ", block.prose)
    return day_in(prose) is not None or re.search(_DAY_AND_MONTH, prose) is not None
