"""Run the rules that judge each document by itself, on those documents alone that a change has touched."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from doc_check.api.rule import Rule, Run
from doc_check.core.findings import Finding, finding_from_row
from doc_check.core.store import digest
from doc_check.engine.running import findings_of
from doc_check.files.subjects import ANY_EDIT
from doc_check.markdown.document import Document
from doc_check.project.project import Project


class Earlier(NamedTuple):
    """What an earlier check left."""

    outcomes: Mapping[str, Any] = {}  # those of each group by path, and the bundles of subjects that they name
    touched: set[str] | None = None  # the subjects that edits have changed since; None if more has changed


class _Outcome(NamedTuple):
    """What a group of rules made of one document. The store keeps it as a list."""

    premises: str  # a digest of all that is compared as a whole: its text, its kind and the settings
    subjects: list[str]  # the files and words that were looked up for it
    examined: list[int]  # by each rule in turn
    findings: list[Any]
    unjudged: list[Any]  # findings that stand for claims which only more history could judge


class DocumentJudge:
    """Give `judge` the documents in batches, and then read the findings of all."""

    def __init__(self, project: Project, rules: Iterable[Rule], files: list[str], earlier: Earlier) -> None:
        self._project = project
        self._earlier = earlier
        self._groups: dict[str, list[Rule]] = {"text": [], "claims": []}
        self.findings: dict[str, list[Finding]] = {}  # by rule
        for rule in rules:
            if "one-document" not in rule.traits:
                continue
            self.findings[rule.name] = []
            if _judges_claims(rule):
                self._groups["claims"].append(rule)
            else:
                self._groups["text"].append(rule)
        self.unjudged: list[Finding] = []
        self.outcomes: dict[str, dict[str, Any]] = {"text": {}, "claims": {}, "bundles": {}}

        self._touched = None
        if earlier.touched is not None:
            self._touched = set(earlier.touched)
            bundles = self.outcomes["bundles"] = dict(earlier.outcomes.get("bundles", {}))
            for name, subjects in bundles.items():  # one that holds another comes after it
                if not self._touched.isdisjoint(subjects):
                    self._touched.add(name)
        self._settings = ""
        if project.config.source:
            self._settings = digest(project.config.source.text).hex()
        self._standings = {path: self._standing(path) for path in files}
        # A claim may turn on what kind of file another document is.
        self._all_standings = digest(repr(self._standings)).hex()[:16]

    def judge(self, documents: list[Document]) -> int:
        """The number of them on which a rule had to run."""
        judged: set[Document] = set()
        for group, rules in self._groups.items():
            due = {}
            for document in documents:
                premises = self._premises(group, document.path)
                if not self._replay(group, document.path, premises):
                    due[document] = _Outcome(premises, [], [], [], [])
            if not due:
                continue
            judged.update(due)
            for rule in rules:
                self._run(rule, due)
            for document, outcome in due.items():
                outcome.subjects.extend(self._project.repo.subjects.by_document[document.path] - {document.path})
                self.outcomes[group][document.path] = outcome
        return len(judged)

    def examined(self) -> dict[str, int]:
        """By rule."""
        totals = {}
        for group, rules in self._groups.items():
            counts = [outcome[2] for outcome in self.outcomes[group].values()]
            for rule, by_document in zip(rules, zip(*counts, strict=True), strict=False):
                totals[rule.name] = sum(by_document)
        return totals

    def _standing(self, path: str) -> str:
        """What the file is to the agent."""
        project = self._project
        readers = [agent.name for agent in project.agents.reading(path)]
        return f"{_spelled(project.kind(path))}{readers}{project.is_only_followed(path)}"

    def _premises(self, group: str, path: str) -> str:
        content = self._project.library.digests[path]
        if group == "claims":
            return self._settings[:8] + self._all_standings + content[:16]
        return digest(self._settings + self._standings.get(path, "") + content).hex()[:16]

    def _replay(self, group: str, path: str, premises: str) -> bool:
        """Take over the earlier outcome, if it still stands."""
        row = self._earlier.outcomes.get(group, {}).get(path)
        if not row or row[0] != premises:
            return False
        _, subjects, _, findings, unjudged = row
        if self._touched is None and (subjects or group == "claims"):
            return False
        if self._touched and not self._touched.isdisjoint(subjects):
            return False
        for finding in map(finding_from_row, findings):
            self.findings[finding.rule].append(finding)
        self.unjudged += map(finding_from_row, unjudged)
        self.outcomes[group][path] = row
        return True

    def _run(self, rule: Rule, due: dict[Document, _Outcome]) -> None:
        subjects = self._project.repo.subjects
        run = Run(rule, self._project, list(due), [])
        with subjects.unnoted():  # the judge notes each document's own
            findings_of(run, _ask_for_verdicts)  # all at once, so that git runs only a few times
        for document, outcome in due.items():
            run.documents, run.examined = [document], 0
            with subjects.judging(document.path):
                findings, unjudged = findings_of(run, rule.check), list(self._unjudged(run, document))
                if "claims" in vars(run) and not _judges_claims(rule):  # it asked for verdicts, and did not say so
                    subjects.note(ANY_EDIT)
            outcome.examined.append(run.examined)
            outcome.findings.extend(findings)
            outcome.unjudged.extend(unjudged)
            self.findings[rule.name] += findings
            self.unjudged += unjudged

    def _unjudged(self, run: Run, document: Document) -> Iterator[Finding]:
        for kind in run.rule.kinds:
            for verdict in run.claims.verdicts(kind):
                if verdict.status == "unknown" and not (verdict.fault and verdict.fault.is_certain):
                    yield run.finding(document, document.span(verdict.claim.start, verdict.claim.end), "")


_spelled = cache(repr)  # there are few kinds of file


def _judges_claims(rule: Rule) -> bool:
    return bool(rule.kinds) or "claim" in rule.traits


def _ask_for_verdicts(run: Run) -> list[Finding]:
    for kind in run.rule.kinds:
        run.claims.verdicts(kind)
    return []
