"""Documents in, findings out."""

import gc
from collections.abc import Iterable
from itertools import islice
from typing import Any

from doc_check.api.rule import Run, Trait
from doc_check.claims.judge import judge_of
from doc_check.core.cat_file import keeping_git_running
from doc_check.core.errors import UnreadableError
from doc_check.core.findings import Finding, Report, RuleCount, by_place
from doc_check.engine.limitations import failures, notices, unread_files
from doc_check.engine.one_document import DocumentJudge, Earlier
from doc_check.engine.registry import enabled_rules
from doc_check.engine.running import Progress, findings_of, no_progress
from doc_check.engine.screen import Screen
from doc_check.engine.selection import Selection
from doc_check.markdown.document import Document
from doc_check.project.project import Project

# Documents whose parses are held at once. Fewer would need less memory, and more parsing of what they cite.
BATCH = 700


def check(project: Project, selection: Selection, only: Trait | None = None) -> Report:
    """Run every rule that is on, or those of them that have the trait `only`."""
    return check_since(Earlier(), project, selection, no_progress, only)[0]


@keeping_git_running()
def check_since(
    earlier: Earlier, project: Project, selection: Selection, progress: Progress, only: Trait | None = None
) -> tuple[Report, dict[str, Any]]:
    """The report, and what a later check can start from."""
    enabled = enabled_rules(project.config, project.repo.store)
    rules = {name: rule for name, rule in enabled.items() if not only or only in rule.traits}
    files = selection.files(project)
    judge = DocumentJudge(project, rules.values(), files, earlier)
    documents, errors = _read_and_judge(project, judge, progress(files, "Checking"))
    outside, unread = unread_files(project, errors, has_read_any=bool(documents))

    screen = Screen(project, documents, selection)
    examined = judge.examined()
    unjudged = []
    for finding in judge.unjudged:
        unjudged += screen.reported(rules[finding.rule], [finding])
    findings: list[Finding] = []
    counts = []
    # What judges suppressions must see all the rest.
    for rule in sorted(rules.values(), key=lambda rule: "silencers" in rule.traits):
        run = Run(rule, project, documents, screen.suppressions)
        found = judge.findings.get(rule.name, [])
        if "one-document" not in rule.traits:
            found += findings_of(run, rule.check)
        if rule.check_project:
            found += findings_of(run, rule.check_project)
        reported = screen.reported(rule, list(dict.fromkeys(found)))
        counts.append(RuleCount(rule.name, run.examined + examined.get(rule.name, 0), len(reported)))
        findings += reported
    report = Report(
        files=[document.path for document in documents],
        findings=sorted(findings, key=by_place),
        counts=sorted(counts),
        notices=[*notices(project), *outside],
        failures=[*failures(project, unjudged), *unread],
    )
    if selection.is_by_user:
        report = report._replace(in_use=project.catalog.in_use)
    judge.outcomes["bundles"] |= project.repo.subjects.bundles
    return report, judge.outcomes


def _read_and_judge(
    project: Project, judge: DocumentJudge, files: Iterable[str]
) -> tuple[list[Document], dict[str, UnreadableError]]:
    """Those that can be read, and the error of each other one."""
    documents: list[Document] = []
    errors: dict[str, UnreadableError] = {}
    pending = iter(files)
    held = 0  # parses
    while batch := list(islice(pending, BATCH)):
        if held >= BATCH:
            project.library.forget_parses()
            judge_of(project).forget_verdicts()
            gc.collect(0)  # blocks refer to their parents, and the command turns the collector off
            held = 0
        opened, refused = project.library.open_all(batch)
        held += judge.judge(opened)
        documents += opened
        errors |= refused
    return documents, errors
