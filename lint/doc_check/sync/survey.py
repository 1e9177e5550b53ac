"""The passages that a change affects, with the rules' verdict on each claim."""

from collections import defaultdict
from functools import cached_property

from doc_check.code.affected import affected
from doc_check.code.change import Change
from doc_check.code.passages import Passage, Touch
from doc_check.core.errors import DocCheckError, UnreadableError
from doc_check.core.findings import Edit, Finding
from doc_check.core.text import plural
from doc_check.engine.check import check
from doc_check.engine.selection import Selection
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.project.suppressions import suppressions_in
from doc_check.repo.revision import difference_since

_NAME_RULES = {"flag": "unknown-flag", "symbol": "unknown-symbol"}
_CLAIM_RULES = {*_NAME_RULES.values(), "broken-reference", "broken-import", "broken-line", "unknown-command"}


def covered(project: Project) -> list[str]:
    files = [path for path in project.markdown if not project.is_history(path)]
    if not files:
        raise DocCheckError(f"nothing to check: there is no Markdown but history in {project.repo.location.root}")
    return files


class Survey:
    def __init__(self, project: Project, revision: str) -> None:
        self.project = project
        difference = difference_since(project.repo, revision)
        self.change = Change(difference)
        self.unknown = difference.unknown
        self.documents: list[Document] = []
        self.failures: list[str] = []
        for path in covered(project):
            try:
                self.documents.append(project.library.open(path))
            except UnreadableError as error:
                self.failures.append(f"cannot check {error}")

    def of(self, project: Project) -> "Survey":
        """The same change, in a later snapshot."""
        return Survey(project, self.change.commit or "HEAD")

    @property
    def notices(self) -> list[str]:
        lacking = f"this clone lacks the old content of {plural(len(self.unknown), 'changed file')}"
        return [f"{lacking}, such as {path}, so its passages may be missed" for path in self.unknown[:1]]

    @cached_property
    def passages(self) -> list[Passage]:
        return [each._replace(touches=[self._judged(each, touch) for touch in each.touches]) for each in self._unjudged]

    @property
    def files(self) -> list[str]:
        """The affected documents."""
        return sorted({passage.document.path for passage in self._unjudged})

    def certain_fixes(self) -> list[Edit]:
        """For the affected claims only."""
        found = (self._finding(passage, touch) for passage in self._unjudged for touch in passage.touches)
        return [edit for finding in found if finding for edit in finding.edits]

    def false_claims(self, files: list[str]) -> list[Finding]:
        """All that the rules find false in the files, whatever the cause."""
        findings = check(self.project, Selection(files)).findings if files else []
        return [finding for finding in findings if finding.rule in _CLAIM_RULES]

    @cached_property
    def _unjudged(self) -> list[Passage]:
        return affected(self.project, self.documents, self.change)

    @cached_property
    def _findings(self) -> dict[tuple[str, int], list[Finding]]:
        by_line = defaultdict(list)
        for finding in self.false_claims(self.files):
            by_line[finding.path, finding.span.line].append(finding)
        return by_line

    def _finding(self, passage: Passage, touch: Touch) -> Finding | None:
        on_its_line = self._findings[passage.document.path, touch.span.line]
        return next((each for each in on_its_line if each.span[:2] <= touch.span[:2] < each.span[2:]), None)

    def _judged(self, passage: Passage, touch: Touch) -> Touch:
        cause = touch.cause
        if cause.false:
            rule = _NAME_RULES[touch.kind]
            silenced = any(s.rule == rule and touch.span.line in s.lines for s in suppressions_in(passage.document))
            cause = cause._replace(false=not silenced and self.project.config.rules.get(rule) != "off")
        elif finding := self._finding(passage, touch):
            # For a file the change says more than git, which sees no rename until both names are staged.
            cause = cause._replace(false=True, reason=cause.reason if touch.kind == "file" else finding.message)
        return touch._replace(cause=cause)
