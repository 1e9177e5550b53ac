"""Documents in, findings out."""

from collections import defaultdict
from collections.abc import Iterable

from doc_check.api import Rule, Run
from doc_check.config.table import unknown
from doc_check.core.errors import DocCheckError, UnreadableError
from doc_check.core.findings import Finding, Report, RuleCount
from doc_check.engine.head_start import HeadStart
from doc_check.engine.registry import installed_rules
from doc_check.engine.schedule import Progress, findings_by_run
from doc_check.engine.selection import Selection
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.project.suppressions import Suppression, suppressions_in

_SUMMARY_RULES = ("stale-summary", "bad-encoding")


def check(
    project: Project,
    selection: Selection,
    progress: Progress = lambda steps, label: steps,
    head_start: HeadStart | None = None,
) -> Report:
    """Run every rule that is on. `progress` wraps the long loops, to show how far they are."""
    rules = _enabled_rules(project)
    documents, unread = _read(project, progress(selection.files(project), "Reading"))
    # Linking to a shared file elsewhere is sound practice. It fails the run only when that leaves nothing checked.
    outside = [unread.pop(path) for path in list(unread) if documents and project.repo.real(path) is None]
    sieve = _Sieve(project, documents, selection)
    findings: list[Finding] = []
    counts = []
    runs = {name: Run(rule, project, documents, sieve.suppressions) for name, rule in rules.items()}
    for run, found in findings_by_run(runs, progress, head_start):
        kept = [sieve.settled(finding) for finding in found if sieve.passes(finding)]
        counts.append(RuleCount(run.rule.name, run.examined, len(kept)))
        findings += kept
    findings.sort(key=lambda finding: finding[:5])
    files = [document.path for document in documents]
    return Report(files, findings, sorted(counts), [*_notices(project), *outside], list(unread.values()))


def _read(project: Project, files: Iterable[str]) -> tuple[list[Document], dict[str, str]]:
    documents, unread = [], {}
    for path in files:
        try:
            documents.append(project.library.open(path))
        except UnreadableError as error:
            unread[path] = f"cannot check {error}"
    return documents, unread


def _enabled_rules(project: Project) -> dict[str, Rule]:
    rules, config = installed_rules(), project.config
    for name in config.rules:
        if name not in rules:
            raise DocCheckError(f"{config.source and config.source.path}: {unknown('rule', name, rules)}")
    enabled = {name: rule for name, rule in rules.items() if config.rules.get(name) != "off"}
    if not enabled:
        raise DocCheckError(f"{config.source and config.source.path}: every rule is off, so nothing can be checked")
    return enabled


def _notices(project: Project) -> list[str]:
    location = project.repo.location
    if location.git_fault:
        return [f"checked without history, because {location.git_fault}"]
    if location.git and location.git.shallow:
        return [
            "this clone is shallow, so older renames and deletions are unknown; "
            "run `git fetch --unshallow`, or set `fetch-depth: 0` in CI"
        ]
    if project.repo.history.is_cut_short:
        return ["this clone lacks old trees, so older renames and deletions are unknown; clone with no `--filter=tree`"]
    return []


class _Sieve:
    """Applies the selection, suppressions and configured severities to what the rules find."""

    def __init__(self, project: Project, documents: list[Document], selection: Selection) -> None:
        self._project = project
        self._documents = {document.path: document for document in documents}
        self._whole_project = selection.is_whole_project
        self.suppressions = [each for document in documents for each in suppressions_in(document)]
        self._by_place: dict[tuple[str, str], list[Suppression]] = defaultdict(list)
        for suppression in self.suppressions:
            self._by_place[suppression.document.path, suppression.rule].append(suppression)

    def passes(self, finding: Finding) -> bool:
        summary = self._project.config.summary
        if summary and finding.path == summary.output and finding.rule not in _SUMMARY_RULES:
            return False  # its text is reported at its source
        if finding.path not in self._documents:
            is_config = (source := self._project.config.source) is not None and source.path == finding.path
            return self._whole_project and (is_config or not self._project.is_excluded(finding.path))
        silencers = [each for each in self._by_place[finding.path, finding.rule] if finding.span.line in each.lines]
        for suppression in silencers:
            suppression.used = True
        return not silencers

    def settled(self, finding: Finding) -> Finding:
        level = self._project.config.rules.get(finding.rule)
        if level in ("warning", "error"):
            finding = finding._replace(severity="error" if level == "error" else "warning")
        # Columns in a garbled file do not lead back to its bytes.
        if finding.edits and "\ufffd" in finding.source_line:
            finding = finding._replace(edits=())
        return finding
