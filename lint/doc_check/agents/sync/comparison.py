"""Which findings a change or an edit brought."""

from collections import Counter
from collections.abc import Sequence

from doc_check.core.findings import Finding, by_place
from doc_check.engine.baseline import keys_of
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.project.project import Project


def false_claims(project: Project, files: Sequence[str]) -> list[Finding]:
    """All that the rules find false in the files, whatever the cause."""
    if not files:
        return []
    return Checker.of(project).full_report(Selection(files, is_by_user=False), only="claim").findings


def added_findings(now: list[Finding], before: list[Finding]) -> list[Finding]:
    """Of several alike, the new one is taken to be the one on a line that is new."""
    left = Counter(keys_of(before))
    old_lines = {(finding.path, finding.source_line) for finding in before}
    on_old_lines, on_new_lines = [], []
    for finding, key in zip(now, keys_of(now), strict=True):
        if (finding.path, finding.source_line) in old_lines:
            on_old_lines.append((finding, key))
        else:
            on_new_lines.append((finding, key))
    added = []
    for finding, key in on_old_lines + on_new_lines:
        left[key] -= 1
        if left[key] < 0:
            added.append(finding)
    return sorted(added, key=by_place)
