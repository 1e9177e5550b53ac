"""A document's title, days and frontmatter, for the graph and for search."""

import time

from doc_check.core import paths
from doc_check.core.store import stored
from doc_check.history.service import History
from doc_check.markdown.document import Document
from doc_check.markdown.prose.dates import day_in

# The latest first, where a note gives several.
_DATE_KEYS = ("updated", "last_updated", "last-updated", "modified", "date", "created")


def stated(document: Document, key: str) -> str:
    """A frontmatter value on one line, or "". Claude Code's memory keeps its own keys under `metadata`."""
    frontmatter = document.frontmatter
    field = frontmatter and (frontmatter.field(key) or frontmatter.field("metadata", key))
    if not field:
        return ""
    return " ".join(", ".join(value.text for value in field.values).split())


@stored()
def title_of(document: Document) -> str:
    """A later or lower heading names a section, and so is body text."""
    title = stated(document, "title")
    if not title and document.headings and document.headings[0].block.level == 1:
        return " ".join(document.headings[0].title.split())
    return title


@stored()
def stated_day(document: Document) -> str:
    """The day that its frontmatter, name, title or folder gives, as YYYY-MM-DD, or ""."""
    in_frontmatter = [stated(document, key) for key in _DATE_KEYS]
    for text in *in_frontmatter, paths.name(document.path), title_of(document), document.path:
        if date := day_in(text):
            return date.iso
    return ""


def committed_day(history: History, path: str) -> str:
    """The day, in UTC, of the last commit that changed the file, or "" when none did."""
    if commit := history.last_change(path):
        return time.strftime("%Y-%m-%d", time.gmtime(history.time(commit)))
    return ""
