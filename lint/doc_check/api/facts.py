"""`run.facts`: the facts that the configuration declares."""

from collections.abc import Sequence
from typing import NamedTuple

from doc_check.claims.declared import FACTS, value_of
from doc_check.claims.judge import judge_of
from doc_check.core.findings import Span
from doc_check.markdown.document import Document
from doc_check.project.project import Project


class DeclaredFact(NamedTuple):
    says: str
    span: Span | None  # in the configuration
    value: str  # empty when it cannot be read, or when `count` matches no file
    fault: str  # why it cannot be read
    is_mentioned: bool


class FactsView:
    def __init__(self, project: Project) -> None:
        self._project = project

    def declared(self, documents: Sequence[Document]) -> list[DeclaredFact]:
        """Each `[[fact]]`, with its value and whether a live one of the documents mentions it."""
        judge = judge_of(self._project)
        source = self._project.config.source
        mentioned: set[str] = set()
        for document in documents:
            if not self._project.is_history(document.path):
                for claim in judge.claims(FACTS, document):
                    mentioned.add(claim.context[0])
        found = []
        for fact in self._project.config.facts:
            span = None
            if source and fact.says in source.text:
                start = source.text.index(fact.says)
                span = source.span(start, start + len(fact.says))
            found.append(DeclaredFact(fact.says, span, *value_of(fact, judge.now), fact.says in mentioned))
        return found
