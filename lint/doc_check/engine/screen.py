"""Which of the rules' findings are reported, and with which severity."""

from collections import defaultdict

from doc_check.api import Rule
from doc_check.core import paths
from doc_check.core.findings import Finding
from doc_check.engine.selection import Selection
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.project.suppressions import Suppression, suppressions_in


class Screen:
    """Applies the selection, the suppressions and the configured severities."""

    def __init__(self, project: Project, documents: list[Document], selection: Selection) -> None:
        self._project = project
        self._checked = {document.path for document in documents}
        self._selection = selection
        self.suppressions: list[Suppression] = []
        self._by_file_and_rule: dict[tuple[str, str], list[Suppression]] = defaultdict(list)
        for document in documents:
            for suppression in suppressions_in(document):
                self.suppressions.append(suppression)
                self._by_file_and_rule[document.path, suppression.rule].append(suppression)

    def reported(self, rule: Rule, findings: list[Finding]) -> list[Finding]:
        reported = []
        for finding in findings:
            if self._is_covered(rule, finding.path) and not self._silence(finding):
                reported.append(self._settled(finding))
        return reported

    def _is_covered(self, rule: Rule, path: str) -> bool:
        config = self._project.config
        if config.at(path).rules.get(rule.name) == "off":
            return False
        if config.summary and path == config.summary.output and "generated" not in rule.traits:
            return False
        if path in self._checked:
            return True
        # A finding in a source file or in the settings belongs to the project as a whole.
        is_config = config.source is not None and config.source.path == path
        return self._selection.is_whole_project and (is_config or not self._project.is_excluded(path))

    def _is_named(self, path: str) -> bool:
        if self._selection.all_markdown:
            return True
        for name in self._selection.named:
            if name and paths.is_within(path, self._project.repo.real(name) or name):
                return self._selection.is_by_user
        return False

    def _silence(self, finding: Finding) -> bool:
        """Mark the suppressions that cover the finding as used, and say whether there are any."""
        candidates = self._by_file_and_rule[finding.path, finding.rule]
        covering = [suppression for suppression in candidates if finding.span.line in suppression.lines]
        for suppression in covering:
            suppression.used = True
        return bool(covering)

    def _settled(self, finding: Finding) -> Finding:
        level = self._project.config.at(finding.path).rules.get(finding.rule)
        if level == "error":
            finding = finding._replace(severity="error")
        # The user never asked for this file to be checked, so it must not fail their run.
        is_unasked = self._project.is_only_followed(finding.path) and not self._is_named(finding.path)
        if is_unasked or level == "warning":
            finding = finding._replace(severity="warning")
        # Columns in a garbled file do not lead back to its bytes.
        if finding.edits and "\ufffd" in finding.source_line:
            finding = finding._replace(edits=())
        return finding
