"""`run.facts`: what documents state twice, and what the repository can confirm."""

from collections.abc import Sequence

from doc_check.facts.declared import FactSource
from doc_check.facts.drift import dated, drifts
from doc_check.facts.model import DeclaredFact, Drift, Quote, Repeat, StatedFact, TextRange
from doc_check.facts.quotes import Quotes
from doc_check.facts.repeats import repeats
from doc_check.facts.stated import stated_facts
from doc_check.markdown.document import Document
from doc_check.project.project import Project

__all__ = ["DeclaredFact", "Drift", "FactsView", "Quote", "Repeat", "StatedFact", "TextRange"]


class FactsView:
    """History files state nothing, so every method leaves them out."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def repeats(self, fewest_tokens: int) -> list[Repeat]:
        """The passages of at least this size that Claude Code loads twice in one session."""
        return list(repeats(self._project, fewest_tokens))

    def drifts(self, documents: Sequence[Document], among: Sequence[Document]) -> list[Drift]:
        """The statements of `documents` that have an earlier copy in `among` with another value."""
        return dated(self._project, drifts(self._project, documents, among))

    def stated(self, documents: Sequence[Document]) -> list[StatedFact]:
        """The versions, package managers, counts and declared facts in the documents, true and stale alike."""
        return list(stated_facts(self._project, documents))

    def declared(self, documents: Sequence[Document]) -> list[DeclaredFact]:
        """Each `[[fact]]` of the configuration, and whether the documents mention it."""
        return [FactSource(self._project, settings).status(documents) for settings in self._project.config.facts]

    def quotes(self, documents: Sequence[Document]) -> list[Quote]:
        """The words that the documents attribute to other documents, whether or not they are there."""
        live = [document for document in documents if not self._project.is_history(document.path)]
        return Quotes(self._project).of(live)
