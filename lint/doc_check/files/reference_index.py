"""The references of each file, read once. The readers are imported late, since most runs parse little or nothing."""

import re
from bisect import bisect_left
from collections.abc import Collection
from typing import Any

from doc_check.core.store import by_content, stored
from doc_check.core.text import Source
from doc_check.files.search import candidates
from doc_check.files.subjects import WORD
from doc_check.files.tree import Repo
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Reference

# A rough test for git to run, so that few files need reading.
_MAY_CITE = r"""\.md(#|`?('s|,|의|の|的)? *(\(|→|->|>)? *(§|“|「|『|[Ss]ection )|`?('s|,|의)? +(\(|→|->|>)? *")"""


@by_content
def references_of(document: Document, *relations: str) -> list[Reference]:
    """In reading order. Frontmatter holds references only if `relations` gives its keys."""
    if not relations:
        return _revived(document, _rows(document))
    return _revived(document, _relation_rows(document, *relations)) + references_of(document)


def _revived(source: Source, rows: list[dict[str, Any]]) -> list[Reference]:
    return [Reference.from_row(source, row) for row in rows]


@stored()
def _rows(document: Document) -> list[dict[str, Any]]:
    from doc_check.markdown.references.document import references_in

    return [reference.as_row() for reference in references_in(document)]


@stored()
def _relation_rows(document: Document, *keys: str) -> list[dict[str, Any]]:
    from doc_check.markdown.references.links import relations

    return [reference.as_row() for reference in relations(document, keys)]


def citations_of(source: Source) -> list[Reference]:
    """The sections that the comments of a source file cite."""
    from doc_check.markdown.references.document import citations_in_code

    return list(citations_in_code(source))


class ReferenceIndex:
    def __init__(self, repo: Repo, relations: Collection[str] | None) -> None:
        self._repo = repo
        self.relations: tuple[str, ...] = ()
        if relations is not None:
            self.relations = ("", *sorted(relations))  # with no keys of its own, a graph still has `relations:`

    def of(self, document: Document) -> list[Reference]:
        return references_of(document, *self.relations)

    def between(self, document: Document, start: int, end: int) -> list[Reference]:
        references = self.of(document)
        first = bisect_left(references, start, key=lambda reference: reference.start)
        last = bisect_left(references, end, key=lambda reference: reference.start)
        return references[first:last]

    def in_code(self) -> list[Reference]:
        """Citations of Markdown sections in the comments of all other files."""
        with self._repo.subjects.unnoted():
            citations = self._repo.code_state.facts("citations", self._read_citations)
        self._repo.subjects.note(f"{WORD}md")
        found = []
        for path, rows in citations.items():
            found += _revived(Source(path, self._repo.text(path) or ""), rows)
        return found

    def _read_citations(self, files: list[str]) -> dict[str, list[dict[str, Any]]]:
        found = {}
        for path, text in candidates(self._repo, files, _MAY_CITE):
            if re.search(_MAY_CITE, text) and (citations := citations_of(Source(path, text))):
                found[path] = [reference.as_row() for reference in citations]
        return found
