"""The findings that the hook holds against an edit or a commit."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from doc_check.core.findings import Finding, Report
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.hook.events import Event
from doc_check.project.project import Project
from doc_check.repo.location import Location, locate


class Settings(NamedTuple):
    """File names start at the project's root, because the agent's working directory wanders."""

    all_markdown: bool
    config: str | None
    baseline: str | None


def objections(event: Event, settings: Settings) -> Iterator[tuple[Location, Report]]:
    """A report for each project that the event touches, holding only the findings that the agent must mend."""
    if event.edited:
        yield from _after_edit(event.edited, event.cwd, settings)
    # A folder that the same command makes holds no documents yet.
    for location in dict.fromkeys(map(locate, filter(os.path.isdir, event.committing))):
        if location.git or location.git_fault:
            selection = Selection(all_markdown=settings.all_markdown)
            yield location, _report(_open(location, settings), selection, settings, _is_error)


def _after_edit(file: str, cwd: str, settings: Settings) -> Iterator[tuple[Location, Report]]:
    location = locate(os.path.dirname(file), fallback=os.environ.get("CLAUDE_PROJECT_DIR") or cwd)
    if not (path := location.inside(file)):
        return
    project = _open(location, settings)

    def matters(finding: Finding) -> bool:
        return finding.path == path and (_is_error(finding) or finding.rule == "hidden-instruction")

    if path in (project.markdown if settings.all_markdown else project.corpus):
        yield location, _report(project, Selection([path]), settings, matters)


def _open(location: Location, settings: Settings) -> Project:
    return Project.open(location, settings.config and os.path.join(location.root, settings.config))


def _report(project: Project, selection: Selection, settings: Settings, matters: Callable[[Finding], bool]) -> Report:
    baseline = settings.baseline and os.path.join(project.repo.location.root, settings.baseline)
    report = Checker.of(project, baseline).report(selection)
    return report._replace(findings=list(filter(matters, report.findings)))


def _is_error(finding: Finding) -> bool:
    return finding.severity == "error"
