"""The public API, for writing rules. docs/extending.md lists what stays stable; all else is internal."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from doc_check.core.findings import FILE_START, Edit, Finding, Severity, Span
from doc_check.core.text import Source
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.project.suppressions import Suppression

__all__ = ["Document", "Edit", "Finding", "Rule", "Run", "Span"]

_T = TypeVar("_T")


class Rule(NamedTuple):
    name: str
    severity: Severity
    manual: str | None  # Markdown; its first line is the summary
    check: Callable[["Run"], Iterable[Finding]]


class Run:
    """One rule's view of a check."""

    def __init__(
        self, rule: Rule, project: Project, documents: Sequence[Document], suppressions: Sequence[Suppression]
    ) -> None:
        self.rule = rule
        self.project = project
        self.documents = documents
        self.suppressions = suppressions
        self.examined = 0

    @property
    def live_documents(self) -> list[Document]:
        """The documents that speak of today: all but history files."""
        return [document for document in self.documents if not self.project.is_history(document.path)]

    def examine(self, things: Iterable[_T]) -> Iterator[_T]:
        """Count things for `--stats` as the rule goes through them."""
        for thing in things:
            self.examined += 1
            yield thing

    def finding(
        self,
        source: Source,
        span: Span | None,
        message: str,
        cure: str = "",
        *,
        severity: Severity | None = None,
        edits: Iterable[Edit] = (),
    ) -> Finding:
        """A finding at `span`, or about the whole file when that is None. Give edits only when they are certain."""
        place = span or FILE_START
        marked = source.text[source.offset(place.line, place.column) : source.offset(place.end_line, place.end_column)]
        level = severity or self.rule.severity
        line = source.line_text(place.line)
        subject = " ".join(marked.split())[:200]
        return Finding(source.path, place, self.rule.name, level, message, cure, tuple(edits), line, subject)
