"""`run.graph`: how documents link to each other, and which replace which."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from doc_check.graph.links import Link, Links
from doc_check.graph.orphans import orphan_reasons
from doc_check.graph.succession import Replacement, Succession
from doc_check.markdown.document import Document
from doc_check.project.project import Project

__all__ = ["GraphView", "Link", "Replacement"]


class GraphView:
    def __init__(self, project: Project) -> None:
        self._project = project

    def links(self, document: Document) -> list[Link]:
        """Its imports, references and relations that lead to another document."""
        return list(self._links.of(document))

    def orphans(self, files: Iterable[str]) -> set[str]:
        """Those of the files that have no link with any Markdown, and no reason to stand alone."""
        reasons = orphan_reasons(self._project, self._links, files)
        return {path for path, reason in reasons.items() if not reason}

    def is_superseded(self, path: str) -> bool:
        """Whether its own frontmatter, or another document's, says that it no longer holds."""
        return self._succession.is_superseded(path)

    def successors(self, path: str) -> set[str]:
        """The documents that replace it, those that replace them, and so on."""
        return self._succession.successors(path)

    def latest(self, path: str) -> list[str]:
        """Those of its successors that hold today, or all of them when none does."""
        return self._succession.latest(path)

    @property
    def replacements(self) -> Sequence[Replacement]:
        """Every statement that one document supersedes another, by the path of the document that makes it."""
        return self._succession.replacements

    @cached_property
    def _links(self) -> Links:
        return Links(self._project)

    @cached_property
    def _succession(self) -> Succession:
        return Succession(self._project)
