"""The one test for every claim: does it hold now, and if not, did it hold when it was written?"""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from doc_check.claims.model import Claim, Kind, Status, Verdict
from doc_check.claims.records import is_record
from doc_check.claims.snapshot import MissingHistoryError, Snapshot
from doc_check.core.cat_file import keeping_git_running
from doc_check.core.kinds import is_mounted
from doc_check.core.store import StoreTable, stored
from doc_check.files.subjects import ANY_EDIT, ANY_EDIT_TO_MARKDOWN
from doc_check.history.dating import Dates
from doc_check.history.past import UNCOMMITTED
from doc_check.history.wording import Line
from doc_check.markdown.document import Document
from doc_check.project.project import Project

# By commit and kind: whether each claim held there, which never changes.
_HELD = StoreTable[tuple[str, str], dict[str, bool]]("held", revision=len)


def judge_of(project: Project) -> "Judge":
    """All who ask about one snapshot share a judge, so they cannot disagree."""
    if "judge of claims" not in vars(project):
        vars(project)["judge of claims"] = Judge(project)
    judge: Judge = vars(project)["judge of claims"]
    return judge


class Judge:
    def __init__(self, project: Project) -> None:
        self.now = Snapshot(project)
        self._project = project
        self._history = project.repo.history
        self._subjects = project.repo.subjects
        self._verdicts: dict[tuple[Kind, Document], list[Verdict]] = {}

    def claims(self, kind: Kind, document: Document) -> list[Claim]:
        self.now.claimants[document.path] = document
        claims = []
        for start, end, subject, context in _rows(document, kind, *kind.settings(self.now)):
            claims.append(Claim(document.path, start, end, subject, tuple(context)))
        return claims

    @keeping_git_running()
    def verdicts(self, kind: Kind, documents: Iterable[Document]) -> list[Verdict]:
        """On every claim of the kind. Ask for all documents at once, so that git runs only a few times."""
        documents = list(documents)
        if new := [each for each in documents if (kind, each) not in self._verdicts]:
            self._judge(kind, list(dict.fromkeys(new)))
        verdicts = []
        for document in documents:
            verdicts += self._verdicts[kind, document]
        return verdicts

    def forget_verdicts(self) -> None:
        """Let go of the documents that have been judged, to bound the memory of a large run."""
        self._verdicts.clear()
        self.now.claimants.clear()

    def held(self, kind: Kind, claims: list[Claim], commit: str) -> dict[Claim, bool | None]:
        """Whether each claim held at the commit, or None where this clone cannot tell."""
        self._prepare(kind, claims, commit)
        return {claim: self._held(kind, claim, commit) for claim in claims}

    def _prepare(self, kind: Kind, claims: list[Claim], commit: str) -> None:
        known = self._project.repo.store.one(_HELD, (commit, repr(kind)), dict)
        if new := [claim for claim in claims if _key(claim) not in known]:
            with suppress(MissingHistoryError):
                kind.prepare(new, self.now.at(commit))

    def _held(self, kind: Kind, claim: Claim, commit: str) -> bool | None:
        known = self._project.repo.store.one(_HELD, (commit, repr(kind)), dict)
        if _key(claim) not in known:
            with suppress(MissingHistoryError):
                known[_key(claim)] = bool(kind.held(claim, self.now.at(commit)))
        return known.get(_key(claim))

    def _judge(self, kind: Kind, documents: list[Document]) -> None:
        claims, every_claim = {}, []
        for document in documents:
            claims[document] = self.claims(kind, document)
            every_claim += claims[document]
        if every_claim:
            kind.prepare(every_claim, self.now)

        verdicts: dict[Claim, Verdict] = {}
        lines: dict[Claim, Line] = {}
        for document in documents:
            with self._subjects.judging(document.path):
                for claim in claims[document]:
                    verdict = self._without_dates(kind, claim, document)
                    if verdict:
                        verdicts[claim] = verdict
                    else:
                        lines[claim] = Line.around(document, claim.start, claim.end)
        if lines:
            verdicts |= self._by_dates(kind, lines)
        for document in documents:
            self._verdicts[kind, document] = [verdicts[claim] for claim in claims[document]]

    def _without_dates(self, kind: Kind, claim: Claim, document: Document) -> Verdict | None:
        """The verdict, where that does not depend on when the claim was written."""
        try:
            if kind.holds(claim, self.now):
                return Verdict(kind.name, claim, "holds")
        except MissingHistoryError:
            return Verdict(kind.name, claim, "unknown")
        may_be_record = not kind.is_binding(claim, self.now)
        if may_be_record and (self._project.is_history(claim.path) or is_record(document, claim.start)):
            return Verdict(kind.name, claim, "record")
        if not self.now.head or (self._history.is_whole and not kind.may_have_held(claim, self.now)):
            return self._with_hard_evidence(kind, Verdict(kind.name, claim, "never held"))
        return None

    def _by_dates(self, kind: Kind, lines: dict[Claim, Line]) -> dict[Claim, Verdict]:
        dates = self._history.dates(lines.values())
        verdicts, commits = {}, {}
        for claim, line in lines.items():
            first_written, last_worded, is_cut_short, _ = dates[line]
            status: Status = "never held"
            if is_cut_short:
                status = "unknown"
            verdicts[claim] = Verdict(kind.name, claim, status, None, first_written, last_worded)
            with self._subjects.judging(claim.path):
                commits[claim] = self._commits_to_ask(kind, verdicts[claim])
        while any(commits.values()):
            asked = defaultdict(list)
            for claim, pending in commits.items():
                if pending:
                    asked[pending.pop(0)].append(claim)
            for commit, claims in asked.items():
                self._prepare(kind, claims, commit)
            for commit, claims in asked.items():
                for claim in claims:
                    held = self._held(kind, claim, commit)
                    with self._subjects.judging(claim.path):
                        verdicts[claim] = self._revised(kind, verdicts[claim], commit, held, dates[lines[claim]])
                    if verdicts[claim].fault:
                        commits[claim] = []
        for claim, verdict in verdicts.items():
            if verdict.status in ("never held", "unknown"):
                with self._subjects.judging(claim.path):
                    verdicts[claim] = self._with_hard_evidence(kind, verdict)
        return verdicts

    def _commits_to_ask(self, kind: Kind, verdict: Verdict) -> list[str]:
        """The later first."""
        commits = [verdict.last_worded, verdict.first_written]
        if verdict.last_worded == UNCOMMITTED:
            self._subjects.note(ANY_EDIT_TO_MARKDOWN)  # the line may have come from any other document
            commits[0] = self.now.head
        if verdict.first_written == UNCOMMITTED:
            # Its author is at hand, so whatever git saw go is worth a warning.
            commits = [kind.last_seen(verdict.claim, self.now)]
        return [commit for commit in dict.fromkeys(commits) if commit]

    def _revised(self, kind: Kind, verdict: Verdict, commit: str, held: bool | None, dates: Dates) -> Verdict:
        """The verdict, once it is known whether the claim held at one of its dates."""
        if held is None:
            return verdict._replace(status="unknown")
        if not held:
            return verdict
        claim = verdict.claim
        try:
            fault = kind.loss(claim, self.now.at(commit), self.now)
        except MissingHistoryError:
            return verdict._replace(status="unknown")
        if not fault:
            return verdict._replace(status="holds")
        if fault.commit == UNCOMMITTED:
            self._subjects.note(ANY_EDIT)
        # Whoever touched the line since may have known of the loss. Whoever did both in one commit surely did.
        may_be_meant = commit != verdict.last_worded and not kind.is_binding(claim, self.now)
        if may_be_meant and fault.commit and fault.commit in (verdict.last_worded, *dates.reworded_in):
            return verdict
        if is_mounted(claim.path):
            # All work trees share the agent's memory, so only a commit of the main one counts.
            if not fault.commit or self._is_linked_work_tree():
                may_be_meant = True
            elif may_be_meant:  # git does not date its notes
                may_be_meant = self._was_saved_after(claim.path, fault.commit)
        if may_be_meant:
            fault = fault._replace(is_certain=False, edits=())
        return verdict._replace(status="broken", fault=fault, held_at=commit)

    def _is_linked_work_tree(self) -> bool:
        git = self._project.repo.git
        return git is not None and os.path.realpath(git.common_directory) != os.path.realpath(git.directory)

    def _was_saved_after(self, note: str, commit: str) -> bool:
        repo = self._project.repo
        return note in repo.overlay or int(os.path.getmtime(repo.location.absolute(note))) > self._history.time(commit)

    def _with_hard_evidence(self, kind: Kind, verdict: Verdict) -> Verdict:
        try:
            return verdict._replace(fault=kind.fault(verdict.claim, self.now))
        except MissingHistoryError:
            return verdict._replace(status="unknown")


def _key(claim: Claim) -> str:
    return "\0".join((claim.path, claim.subject, *claim.context))


@stored()
def _rows(document: Document, kind: Kind, *settings: str) -> list[tuple[int, int, str, tuple[str, ...]]]:
    return [claim[1:] for claim in dict.fromkeys(kind.extract(document, *settings))]
