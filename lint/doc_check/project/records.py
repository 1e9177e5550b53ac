"""What a document's text says of itself, and of the documents that it names."""

import re

from doc_check.core import words
from doc_check.core.kinds import RecordKind
from doc_check.core.store import stored
from doc_check.core.text import Source
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Reference

_LOG_NAME = r"(?i)(?:^|[/_-])(?:history|(?:work|dev)?log|journal|diary|progress)\.md\Z"
_LOG_ENTRY = r"(?m)^(?:#+|[-*|]) .{0,20}?(?:\d{4}-\d\d-\d\d|#\d+)"
_FEWEST_LOG_ENTRIES = 5  # a guide to a feature named "history" may show a date or two, but it does not list them
# A document speaks of itself in its frontmatter and its first lines. Further down, "Status: done" is about one item.
_OPENING = r"(?s:---\n(?P<front>.*?\n)---\n)?(?P<body>\s*.*\n?(?:(?!```|~~~|##+ (?!(?i:\W*status))).*\n?){0,14})"
_STATUS_KEY = r"(?m)^(?:status|state|archived|historical):.*"


@stored()
def record_by_text(document: Document) -> str:
    """The value of a `RecordKind`, or nothing."""
    if re.search(_LOG_NAME, document.path) and len(re.findall(_LOG_ENTRY, document.text)) >= _FEWEST_LOG_ENTRIES:
        return RecordKind.DATED
    opening = re.match(_OPENING, document.text)
    assert opening
    for line in re.findall(_STATUS_KEY, opening["front"] or "") + opening["body"].split("\n"):
        if words.pattern("records.closed").search(line):
            return RecordKind.SHELVED
    return ""


def sends_reader(reference: Reference) -> bool:
    """Whether the sentence tells its reader to go there."""
    return _sentence_has(reference.source, reference.start, reference.end, "records.sending")


def revives(reference: Reference) -> bool:
    """Whether it tells the reader to go there now, and does not only say where something old is kept."""
    is_bygone = _sentence_has(reference.source, reference.start, reference.end, "records.bygone")
    return not is_bygone and sends_reader(reference)


@stored()
def speaks_of_nested_guides(document: Document) -> bool:
    """As in "The nearest AGENTS.md wins". A title is only the file's own name."""
    for line in document.lines:
        if "AGENTS.md" in line and not line.startswith("# ") and words.pattern("records.nested-guide").search(line):
            return True
    return False


@stored()
def _sentence_has(document: Source, start: int, end: int, word_list: str) -> bool:
    """Whether one of the words is in the sentence around the place, code and paths aside."""
    from doc_check.markdown.prose.sentences import sentence_after, sentence_before  # few runs get here

    block = isinstance(document, Document) and document.block_at(start)
    if not block:
        return False
    before = sentence_before(block.prose, start - block.start)
    after = sentence_after(block.prose, end - block.start)
    return words.pattern(word_list).search(f"{before} {after}") is not None
