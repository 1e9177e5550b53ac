"""Work out the certain fixes, in memory."""

from doc_check.core.findings import Report
from doc_check.engine.check import check
from doc_check.engine.head_start import HeadStart
from doc_check.engine.selection import Selection
from doc_check.project.project import Project
from doc_check.repo.writer import edited

_MOST_PASSES = 5  # one fix can uncover another: a renamed file, then its moved heading


def fixed(
    project: Project, selection: Selection, head_start: HeadStart | None = None
) -> tuple[dict[str, bytes], int, Report]:
    """The new content of each changed file, how many findings that mends, and the report on what is left."""
    changes: dict[str, bytes] = {}
    count, report = 0, check(project, selection, head_start=head_start)
    for _ in range(_MOST_PASSES):
        fixable = [finding for finding in report.findings if finding.edits]
        step = edited(project.repo, (edit for finding in fixable for edit in finding.edits))
        if not step:
            break
        changes |= step
        count += len(fixable)
        project = project.with_changes(step)
        report = check(project, selection)
    return changes, count, report
