"""Plan, rewrite and prove a split, all in memory."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import FILE_START, Edit, Finding, Report
from doc_check.edit.configuration import config_path
from doc_check.edit.exposure import exposure
from doc_check.edit.writer.splice import edited
from doc_check.engine.checker import Checker
from doc_check.engine.registry import rules_with
from doc_check.engine.selection import Selection
from doc_check.project.project import Project
from split_claude_md.original import OriginalFile
from split_claude_md.plan import Plan
from split_claude_md.pointers import as_text, subjects
from split_claude_md.rewrite import Rewritten, rewrite
from split_claude_md.verify import Promise, is_repeatable, verify, wording

_SHOWN_PROBLEMS = 10


class Split(NamedTuple):
    plan: Plan
    result: Rewritten
    after: Project
    old_report: Report
    new_report: Report
    new: list[Finding]  # one that only moves with its text is not new
    caused: list[Finding]  # those of the new ones that tell of no fault which was there all along
    problems: list[str]

    def ensure_proven(self) -> None:
        if self.problems:
            lead = f"the split of {self.plan.original.path} is not safe, so nothing was written:"
            shown = [problem[:300] for problem in dict.fromkeys(self.problems)][:_SHOWN_PROBLEMS]
            advice = "Mend the cause, or put `<!-- split: keep -->` under the heading of that text."
            raise DocCheckError("\n  ".join([lead, *shown]) + f"\n{advice}")


def check(project: Project) -> Report:
    return Checker.of(project).full_report(Selection())


def described(finding: Finding) -> str:
    return f"{finding.path}:{finding.span.line} gets {finding.severity}[{finding.rule}]: {finding.message}"


def settled(plan: Plan, plan_again: Callable[[], Plan]) -> Split:
    """Text such as `../notes.txt` earns a finding only in its new place. Then it stays, in a second plan."""
    original = plan.original
    first = proven(plan, check(original.project))
    rules = {}
    for finding in first.caused:
        spots = [(each.path, each.span) for each in finding.related]
        for path, span in (finding.path, finding.span), *spots:
            if path != original.path and span != FILE_START:
                rules[path, span.line] = finding.rule
    pinned = {}
    for line, place in first.result.moved.places.items():
        if rule := rules.get((place.path, place.line)):
            pinned[line] = f"line {line} would get {rule} in another file"
    original.pinned |= pinned
    if not pinned:
        return first
    plan = plan_again()
    if not plan.homes:
        return first
    return min(first, proven(plan, first.old_report), key=_drawbacks)


def _drawbacks(split: Split) -> tuple[bool, bool, int]:
    """A new warning is better avoided, but not by a root that is over the limit."""
    original = split.plan.original
    return bool(split.problems), len(split.after.library.open(original.path).lines) > original.limit, len(split.caused)


def proven(plan: Plan, old: Report, pointers: Collection[Edit] = (), known: Collection[str] = ()) -> Split:
    """`old` is the check of the project as it is. `pointers` edit other files, which list or load the `known` ones."""
    original, project, edits = plan.original, plan.original.project, list(pointers)
    for file, lines in plan.files.items():
        if file.path in original.earlier.files:
            edits.append(original.earlier.updated(file.path, subjects(plan, lines), [], as_text(file.when)))
    refreshed = edited(project.repo, edits)
    base = original
    if refreshed:  # each line keeps its number, so the plan still fits
        base = OriginalFile(project.with_changes(refreshed), original.path, original.limit)
    result = rewrite(replace(plan, original=base), known)
    result = result._replace(changes={**refreshed, **result.changes})
    receivers = [file.path for file in plan.files] + result.logs
    if fault := exposure(project.repo, [original.path], receivers):
        raise DocCheckError(f"the text of {original.path} cannot move: {fault}")
    after = project.with_changes(result.changes)
    written = result.changes.keys() - {config_path(project)}
    if summary := plan.summary or project.config.summary:
        written -= {project.repo.real(summary.output)}
    triggers = {}
    for line, home in plan.homes.items():
        if trigger := plan.trigger(home):
            triggers[line] = trigger
    problems = verify(base.project, after, Promise(original.path, original.start, written, triggers))
    report = check(after)
    new, caused = _new_findings(original, old, report, written)
    # The plan shows these citations as left alone.
    listed = set()
    for note in result.moved.left:
        text = base.project.repo.text(note.path) or ""
        listed.add(wording(text.split("\n")[note.line - 1]))
    for finding in caused:
        if finding.severity == "error" and wording(finding.source_line) not in listed:
            problems.append(described(finding))
    problems += [failure for failure in report.failures if failure not in old.failures]
    return Split(plan, result, after, old, report, new, caused, problems)


def _new_findings(
    original: OriginalFile, old: Report, report: Report, written: set[str]
) -> tuple[list[Finding], list[Finding]]:
    project, was_checked = original.project, set(old.files)
    known = Counter((finding.severity, _identity(finding, written)) for finding in old.findings)
    dead = set()
    for reference in project.references.of(original.document):
        if project.resolver.readings(reference) and not project.resolver.targets(reference):
            dead.add(reference.written)
    about_size = set(rules_with("whole-file")) - set(rules_with("generated"))
    new, caused = [], []
    for finding in report.findings:
        identity = _identity(finding, written)
        if known[finding.severity, identity] > 0:
            if not is_repeatable(finding.source_line):
                known[finding.severity, identity] -= 1
            continue
        new.append(finding)
        is_newly_seen = finding.path not in was_checked and project.repo.is_file(finding.path)
        was_a_warning = finding.severity == "error" and ("warning", identity) in known
        if not (is_newly_seen or was_a_warning or finding.subject in dead or finding.rule in about_size):
            caused.append(finding)
    return new, caused


def _identity(finding: Finding, written: set[str]) -> tuple[str, ...]:
    place = finding.path
    if place in written:
        place = ""
    if finding.path.endswith(".toml"):
        return place, finding.rule, finding.message
    if finding.span == FILE_START or finding.rule in rules_with("whole-file"):
        return place, finding.rule
    if finding.related:  # its subject may name the other place, which moves too
        return place, finding.rule, wording(finding.source_line)
    # Of a path, only the last name survives a move.
    return place, finding.rule, wording(finding.source_line), paths.name(finding.subject.rstrip("/"))
