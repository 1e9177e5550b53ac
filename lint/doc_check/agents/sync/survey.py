"""The passages that a change affects, and the claims that it made false."""

from collections import defaultdict
from functools import cached_property

from doc_check.agents.sync.change import Change, Excerpt
from doc_check.agents.sync.comparison import added_findings, false_claims
from doc_check.agents.sync.passages import Cause, Passage, Touch, gathered, lines_around
from doc_check.agents.sync.touches import SORTS, touched
from doc_check.claims.code.files import is_code
from doc_check.claims.judge import judge_of
from doc_check.claims.model import Claim, Kind, Verdict
from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Edit, Finding, Span
from doc_check.core.text import plural
from doc_check.engine.baseline import keys_of
from doc_check.engine.checker import Checker
from doc_check.engine.limitations import unread_files
from doc_check.engine.registry import enabled_rules, installed_rules
from doc_check.engine.selection import Selection
from doc_check.files.revision import difference_since
from doc_check.history.past import UNCOMMITTED
from doc_check.project.project import Project


def covered(project: Project) -> list[str]:
    return [path for path in project.markdown if not project.is_history(path)]


class Survey:
    def __init__(self, project: Project, revision: str, baseline: str | None = None) -> None:
        self.project = project
        self._baseline = baseline
        self._judge = judge_of(project)
        self.change = Change(difference_since(project.repo, revision))
        self.unknown = self.change.unknown
        self.documents, errors = project.library.open_all(covered(project))
        if not self.documents and not errors:
            raise DocCheckError(f"nothing to check: there is no Markdown but history in {project.repo.location.root}")
        self.notices, self.failures = unread_files(project, errors, has_read_any=bool(self.documents))
        if lacking := self._history_lacking():
            self.failures.append(f"this clone lacks {lacking}; clone it with no `--filter`")

    def _history_lacking(self) -> str:
        """What a partial clone would need in order to tell whether the change made a claim false."""
        files = []
        for path in self.unknown:
            if is_code(path) or paths.is_markdown(path):
                files.append(path)
        if files:
            return f"the old content of {plural(len(files), 'changed file')}, such as {files[0]}"
        git = self.project.repo.git
        if not git or not git.partial_packs or not self.change.files or not self.change.commit:
            return ""
        for rule in enabled_rules(self.project.config).values():
            for kind in rule.kinds:
                if claim := self._unjudged_and_touched(kind):
                    return f"the history to judge `{claim.subject}` in {claim.path}, which the change touches"
        return ""

    def _unjudged_and_touched(self, kind: Kind) -> Claim | None:
        unjudged = []
        for verdict in self._judge.verdicts(kind, self.documents):
            if verdict.status == "unknown" and not verdict.fault:
                unjudged.append(verdict.claim)
        for claim, held in self._judge.held(kind, unjudged, self.change.commit).items():
            if not held:
                continue
            # Cited lines are unjudged for any file, and not just for one that changed.
            cited = kind.cites(claim, self._judge.now)
            if not cited or self.change.files.keys() & cited:
                return claim
        return None

    def of(self, project: Project) -> "Survey":
        """The same change, in another snapshot."""
        return Survey(project, self.change.commit or "HEAD", self._baseline)

    @cached_property
    def made_false(self) -> list[Finding]:
        """The claims that are false now and were not before the change, less those that the baseline holds."""
        if not self.change.commit or not self._false_now:
            return []
        added = added_findings(self._false_now, self._false_before())
        if added and (self._baseline or self.project.config.baseline):
            added = self._outside_the_baseline(added)
        return [finding for finding in added if not self._is_taken_as_meant(finding)]

    def _outside_the_baseline(self, findings: list[Finding]) -> list[Finding]:
        files = sorted({finding.path for finding in findings})
        report = Checker.of(self.project, self._baseline).report(Selection(files, is_by_user=False))
        shown = set(keys_of(report.findings))
        outside = []
        for finding, key in zip(findings, keys_of(findings), strict=True):
            if key in shown:
                outside.append(finding)
        return outside

    @cached_property
    def _false_now(self) -> list[Finding]:
        if not self.change.files:
            return []
        return false_claims(self.project, [document.path for document in self.documents])

    def _false_before(self) -> list[Finding]:
        """Under today's paths. A new document stays, so a draft's own mistakes are not laid on the change."""
        change = self.change
        overlay = {path: file.old for path, file in change.files.items()}
        files = []  # all of them, because a rule that compares documents finds less among fewer
        for document in self.documents:
            old_path = change.old_paths.get(document.path, "")
            if paths.is_markdown(old_path):
                files.append(old_path)
                continue
            files.append(document.path)
            if document.path in change.added:
                del overlay[document.path]
        before = Project(self.project.repo.with_changes(overlay), self.project.config)
        findings = []
        for finding in false_claims(before, sorted(files)):
            findings.append(finding._replace(path=change.renamed.get(finding.path, finding.path)))
        return findings

    def _is_taken_as_meant(self, finding: Finding) -> bool:
        """A new line may well say that a thing is gone. Its warning ends with the commit, so it must not bar that."""
        for _, verdict in self._verdicts_behind(finding):
            if finding.path in self.change.files and verdict.fault and not verdict.fault.is_certain:
                return verdict.status == "broken" and verdict.first_written == UNCOMMITTED
        return False

    def _verdicts_behind(self, finding: Finding) -> list[tuple[Kind, Verdict]]:
        if not paths.is_markdown(finding.path):
            return []
        document = self.project.library.open(finding.path)
        found = []
        start = document.offset(finding.span.line, finding.span.column)
        for kind in installed_rules()[finding.rule].kinds:
            for verdict in self._judge.verdicts(kind, [document]):
                if verdict.claim.start == start:
                    found.append((kind, verdict))
        return found

    @cached_property
    def passages(self) -> list[Passage]:
        """Those that name what the change touched, and any other in which it made a claim false."""
        if not self.change.files:
            return []
        claims: dict[Kind, list[Claim]] = defaultdict(list)
        for document in self.documents:
            for kind in SORTS:
                claims[kind] += self._judge.claims(kind, document)
        touches: dict[str, dict[Span, Touch]] = defaultdict(dict)
        for kind, claim, cause in touched(claims, self.change, self._judge.now):
            document = self._judge.now.claimants[claim.path]
            span = document.span(claim.start, claim.end)
            touches[claim.path][span] = Touch(SORTS[kind], document.text[claim.start : claim.end], span, cause)
        made_false = set(self.made_false)
        for finding in self._false_now:
            if touch := touches[finding.path].get(finding.span):
                cause = Cause(finding.message, touch.cause.hunk, false=True, new=finding in made_false)
                touches[finding.path][finding.span] = touch._replace(cause=cause)
            elif finding in made_false:
                touches[finding.path][finding.span] = self._touch_of(finding)
        passages = []
        for document in self.documents:
            places = []
            for span, touch in touches[document.path].items():
                places.append((lines_around(document, span), touch))
            passages += gathered(document, places)
        return passages

    def _touch_of(self, finding: Finding) -> Touch:
        """Its hunk is the one at the other place that the finding names."""
        sort = "other"
        excerpt = Excerpt(finding.path, "")
        for kind, _ in self._verdicts_behind(finding):
            sort = SORTS.get(kind, sort)
        for place in finding.related:
            for hunk in self.change.hunks.get(place.path, []):
                if place.span.line - 1 in hunk.added:
                    excerpt = hunk.excerpt(place.span.line - 1 - hunk.added.start)
        return Touch(sort, finding.subject, finding.span, Cause(finding.message, excerpt, false=True, new=True))

    def certain_fixes(self) -> list[Edit]:
        """For the affected claims only."""
        findings = {(finding.path, finding.span): finding for finding in self._false_now}
        edits: list[Edit] = []
        for passage in self.passages:
            for touch in passage.touches:
                if touch.cause.false:
                    edits += findings[passage.document.path, touch.span].edits
        return edits
