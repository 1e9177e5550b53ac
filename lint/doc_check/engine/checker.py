"""The one way to run a check, for the command line, the hook, the server, sync and the audit.

A report from the cache needs none of the engine, so the rest of it is imported late.
"""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from doc_check.core.findings import Report
from doc_check.core.store import Store
from doc_check.core.terminal import is_in_ci
from doc_check.engine.last_run import WHOLE_PROJECT, LastRun, is_git_setting
from doc_check.engine.selection import Selection
from doc_check.files.location import Location
from doc_check.files.subjects import touched_by_edit

if TYPE_CHECKING:
    from doc_check.api.rule import Trait
    from doc_check.engine.fix import Fixes
    from doc_check.engine.running import Progress
    from doc_check.files.tree import Overlay, Repo
    from doc_check.project.project import Project


class CheckOptions(NamedTuple):
    config: str | None = None  # a file to read in place of the project's own settings
    baseline: str | None = None  # a file to read in place of the configured one
    use_cache: bool = True


_DEFAULTS = CheckOptions()


class Checker:
    """Checks one snapshot of a project: make a new one after files change."""

    def __init__(self, location: Location, options: CheckOptions = _DEFAULTS) -> None:
        self.location = location
        self._options = options
        self._store = Store()
        if options.use_cache:
            self._store = location.open_store()
        self._outcomes: Mapping[str, Any] = {}  # of the last report, on this snapshot or the one that it came from
        self._touched: set[str] | None = None  # the subjects that have changed since

    @staticmethod
    def of(project: "Project", baseline: str | None = None) -> "Checker":
        """For a snapshot that the caller holds, which may differ from the disk, so no whole report is cached."""
        checker = Checker(project.repo.location, CheckOptions(baseline=baseline, use_cache=False))
        checker.project, checker._repo = project, project.repo
        return checker

    def with_changes(self, changes: "Overlay") -> "Checker":
        """For this snapshot with more overlay. Its report judges again only what the changes touch."""
        checker = Checker.of(self.project.with_changes(changes), self._options.baseline)
        checker._outcomes = self._outcomes
        has_same_files = checker.project.repo.files == self.project.repo.files
        if has_same_files and self._touched is not None and not any(map(is_git_setting, changes)):
            checker._touched = set(self._touched)
            for path, data in changes.items():
                checker._touched |= touched_by_edit(path, None, data)
        return checker

    @cached_property
    def project(self) -> "Project":
        from doc_check.project.project import Project

        return Project.of(self._repo, self._options.config)

    @cached_property
    def _repo(self) -> "Repo":
        from doc_check.files.tree import Repo

        return Repo(self.location, store=self._store)

    def report(self, selection: Selection, progress: "Progress | None" = None) -> Report:
        """What the user is to see: the findings that the baseline does not hold."""
        # The last run watched the work tree alone, so it cannot serve the auto-memory.
        if not self.location.git or not self._options.use_cache or self.location.memory:
            report = self._check(selection, progress)
            self._remember(report)
            return report

        files = [os.path.realpath(file) for file in (self._options.config, self._options.baseline) if file]
        request = selection, files, bool(self._options.config), is_in_ci()
        last = LastRun(self.location, self.location.git, self._store, request)
        known, touched = last.report(), None
        if not known:
            touched = last.touched(self._repo)
            known = last.report_despite(touched, self._repo)
        if known:
            self._store.save()
            return known

        from doc_check.engine.registry import code_files

        self._outcomes, self._touched = last.documents(), touched
        with self._repo.subjects.judging(WHOLE_PROJECT):
            self.project.library.puts_off_reading = True
            report = self._check(selection, progress)
        last.keep(report, self._outcomes, self._repo, [*files, *code_files()])
        self._remember(report)
        return report

    def _check(self, selection: Selection, progress: "Progress | None") -> Report:
        from doc_check.engine.check import check_since
        from doc_check.engine.one_document import Earlier
        from doc_check.engine.running import no_progress

        earlier = Earlier(self._outcomes, self._touched)
        report, self._outcomes = check_since(earlier, self.project, selection, progress or no_progress)
        self._touched = set()
        return self._without_baseline(report, selection)

    def full_report(self, selection: Selection, only: "Trait | None" = None) -> Report:
        """Every finding, whatever the baseline holds. `only` picks the rules that have that trait."""
        from doc_check.engine.check import check

        report = check(self.project, selection, only=only)
        self._remember(report)
        return report

    def fixes(self, selection: Selection) -> "Fixes":
        """The certain fixes, and the report on what they would leave. Nothing is written."""
        from doc_check.engine.fix import fixed

        fixes = fixed(self.project, selection)
        return fixes._replace(left=self._without_baseline(fixes.left, selection))

    def _remember(self, report: Report) -> None:
        if not report.failures and not self.project.repo.disk.changed:
            self.project.repo.store.save()

    def _without_baseline(self, report: Report, selection: Selection) -> Report:
        from doc_check.engine.baseline import Baseline

        if self._options.baseline:
            baseline = Baseline(*self.location.read_argument(self._options.baseline))
        elif configured := self.project.config.baseline:
            baseline = Baseline(configured, self.project.repo.read(configured))
        else:
            return report
        return baseline.applied(report, selection.is_whole_project)
