"""One pass of mending: the certain fixes, then the agent, then the verdict on what it did."""

from collections import Counter
from typing import NamedTuple

from doc_check.core.errors import DocCheckError, UnreadableError
from doc_check.core.text import plural
from doc_check.project.project import Project
from doc_check.repo.checkpoint import Checkpoint
from doc_check.repo.revision import FileChange
from doc_check.repo.tree import Repo
from doc_check.repo.writer import edited, write_files
from doc_check.sync.agent import run_agent, undisturbed
from doc_check.sync.guardrails import Breach, DocumentEdit, breaches
from doc_check.sync.log import NO_TEXT, Log
from doc_check.sync.prompt import prompt_for
from doc_check.sync.survey import Survey

_SUPPRESSION = b"doc-check:"


class Agent(NamedTuple):
    command: str
    seconds: float


class Outcome(NamedTuple):
    status: int
    lines: list[str]


def too_wide(survey: Survey) -> str | None:
    limit = survey.project.config.sync.max_files
    if len(survey.files) <= limit:
        return None
    return f"{plural(len(survey.files), 'document')} are affected, and `max-files` is {limit}"


def after_fixes(survey: Survey) -> tuple[dict[str, bytes], Survey]:
    """The new content of the files that have certain fixes, and what is affected then. Nothing is written."""
    changes = edited(survey.project.repo, survey.certain_fixes())
    return changes, survey.of(survey.project.with_changes(changes)) if changes else survey


def mend(survey: Survey, agent: Agent, log: Log) -> Outcome:
    repo = survey.project.repo
    fixes, left = after_fixes(survey)
    fixed = [DocumentEdit(path, FileChange(repo.read(path), data), survey.passages) for path, data in fixes.items()]
    write_files(repo.location, fixes)
    for edit in fixed:
        for rewrite in edit.rewrites():
            log.add("fixed", edit.path, rewrite)
    log.write()
    lines = [f"Applied the certain fixes to {', '.join(fixes)}."] if fixes else []
    if not left.passages:
        return Outcome(0, [*lines, "Nothing else is affected, so no agent was started."])
    try:
        status, verdict = _Attempt(left, log).run(agent)
    finally:
        log.write()
    return Outcome(status, lines + verdict)


class _Attempt:
    def __init__(self, survey: Survey, log: Log) -> None:
        self._survey = survey
        self._log = log
        self._location = survey.project.repo.location
        self._known = Counter((each.path, each.rule, each.subject) for each in survey.false_claims(survey.files))
        assert self._location.git
        self._checkpoint = Checkpoint(Repo(self._location), self._location.git)

    def run(self, agent: Agent) -> Outcome:
        survey, checkpoint = self._survey, self._checkpoint
        prompt = prompt_for(survey.passages, survey.project.config.sync)
        try:
            failure = run_agent(agent.command, prompt, self._location.root, agent.seconds)
            edits, found = self._inspect()
        except BaseException:
            with undisturbed():
                checkpoint.restore()
            self._refuse([], [], "the run was interrupted")
            raise
        if not failure and not found:
            checkpoint.discard()
            return self._keep(edits)
        self._refuse(edits, found, failure)
        with undisturbed():
            checkpoint.restore()
        kept = f"; what it wrote is in {checkpoint.rejected}" if checkpoint.rejected.exists() else ""
        if failure:
            raise DocCheckError(f"{failure}, so any edits of its own were rolled back{kept}")
        return Outcome(1, [*map(str, found), f"The agent passed a guardrail, so its edits were rolled back{kept}."])

    def _inspect(self) -> tuple[list[DocumentEdit], list[Breach]]:
        survey, now = self._survey, Repo(self._location)
        before = {document.path: document.data for document in survey.documents}
        edits, found = [], []
        for path in self._checkpoint.changes():
            try:
                data = now.read(path) if path in before and self._checkpoint.is_same_kind(path) else None
            except UnreadableError:
                data = None
            if data is None:
                found.append(Breach(path, 1, "other-file", "only the text of the affected passages may change"))
                continue
            edits.append(DocumentEdit(path, FileChange(before[path], data), survey.passages))
            if data.count(_SUPPRESSION) > before[path].count(_SUPPRESSION):
                found.append(Breach(path, 1, "suppression", "a claim was silenced instead of mended"))
        if self._checkpoint.git_moved():
            found.append(Breach("", 0, "other-file", "the agent committed, staged or switched branches"))
        return edits, sorted(found + breaches(edits, survey.project.config.sync))

    def _refuse(self, edits: list[DocumentEdit], found: list[Breach], failure: str | None) -> None:
        reasons = [failure] if failure else [str(breach) for breach in found[:10]]
        rewrites = [(edit.path, rewrite) for edit in edits for rewrite in edit.rewrites()]
        for path, rewrite in rewrites:
            self._log.add("refused", path, rewrite, "; ".join(reasons))
        # With no edit to show, the record says which claims stay as they were.
        for passage in () if rewrites else self._survey.passages:
            self._log.add_unchanged("refused", passage, "; ".join(reasons))
        for breach in found:
            if breach.guardrail == "other-file" and breach.path:
                self._log.add("refused", breach.path, NO_TEXT, breach.message)

    def _keep(self, edits: list[DocumentEdit]) -> Outcome:
        rewrites = [(edit.path, rewrite) for edit in edits for rewrite in edit.rewrites()]
        for path, rewrite in rewrites:
            self._log.add("kept", path, rewrite)
        kept = f"Kept {plural(len(rewrites), 'edit')} in {plural(len(edits), 'document')}; see {self._log.path}."
        lines = [kept if edits else "The agent changed nothing."]
        if false := self._still_false():
            return Outcome(1, [*lines, *false, f"Still false: {plural(len(false), 'claim')}."])
        return Outcome(0, [*lines, "No affected claim is known to be false."])

    def _still_false(self) -> list[str]:
        """The affected claims that stay false, and any false one that the agent wrote."""
        project = self._survey.project
        after = self._survey.of(Project(Repo(self._location), project.config, project))
        for passage in (each for each in after.passages if each.is_false):
            self._log.add_unchanged("left", passage)
        false = {
            (passage.document.path, touch.span): touch.cause.reason
            for passage in after.passages
            for touch in passage.touches
            if touch.cause.false
        }
        for finding in after.false_claims(self._survey.files):
            self._known[key := (finding.path, finding.rule, finding.subject)] -= 1
            if self._known[key] < 0:
                false.setdefault((finding.path, finding.span), finding.message)
        return [f"{path}:{span.line}: {reason}" for (path, span), reason in sorted(false.items())]
