"""`run.summary`: the session summary and its logs. Without `[summary]` in the configuration there are no logs."""

from doc_check.core.config.model import SummarySettings
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Span
from doc_check.core.text import Source
from doc_check.edit.summary.generate import is_hand_kept, logs, marked, summary_text
from doc_check.markdown.document import Document
from doc_check.project.project import Project


class SummaryView:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._settings = project.config.summary or SummarySettings()
        self.logs: list[str] = []  # in the summary's order
        if project.config.summary:
            self.logs = logs(project, self._settings)

    @property
    def output(self) -> Source:
        """The summary as it is now, with no text if it is missing."""
        path = self._project.repo.real(self._settings.output) or self._settings.output
        return Source(path, self._project.repo.text(path) or "")

    @property
    def is_hand_kept(self) -> bool:
        """Whether the output holds text that doc-check did not generate."""
        return is_hand_kept(self._project, self._settings.output)

    def generated_text(self) -> str:
        """What `doc-check summary` would write. Raises ValueError, with the cause, when it would refuse."""
        try:
            return summary_text(self._project, self._settings)
        except DocCheckError as error:
            raise ValueError(str(error)) from None

    def passages(self, log: Document) -> list[Span]:
        """The text between each pair of summary markers."""
        return [log.span(start, end) for start, end in marked(log).passages]

    def marker_faults(self, log: Document) -> list[tuple[Span, str]]:
        """Each marker that is unclosed, unopened or misspelled, with the cause."""
        return [(log.span(start, end), cause) for start, end, cause in marked(log).faults]
