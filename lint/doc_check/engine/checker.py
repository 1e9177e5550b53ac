"""The one way to run a check, for the command line, the hook, the server, sync and the audit.

A report from the cache needs none of the engine, so the rest of it is imported late.
"""

import os
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from doc_check.core.findings import Report
from doc_check.engine.cache import Cache
from doc_check.engine.selection import Selection
from doc_check.repo.location import Location

if TYPE_CHECKING:
    from doc_check.api.rule import Trait
    from doc_check.engine.check import Progress
    from doc_check.engine.fix import Fixes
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
        # Made now, because a file that changes from here on must keep the report out of the cache.
        self._cache = None
        if location.git and options.use_cache and not location.memory:  # it watches the work tree alone
            self._cache = Cache(location.git, location.state_folder)

    @staticmethod
    def of(project: "Project", baseline: str | None = None) -> "Checker":
        """For a snapshot that the caller holds, which may differ from the disk, so no whole report is cached."""
        checker = Checker(project.repo.location, CheckOptions(baseline=baseline, use_cache=False))
        checker.project = project
        return checker

    @cached_property
    def project(self) -> "Project":
        from doc_check.project.project import Project
        from doc_check.repo.tree import Repo

        store = self.location.open_store() if self._options.use_cache else None
        return Project.of(Repo(self.location, store=store), self._options.config)

    def report(self, selection: Selection, progress: "Progress | None" = None) -> Report:
        """What the user is to see: the findings that the baseline does not hold."""
        files = self._options.config, self._options.baseline
        request = selection, [file and os.path.realpath(file) for file in files]
        if self._cache and (report := self._cache.load(request)):
            return report

        from doc_check.engine.check import check, no_progress
        from doc_check.engine.registry import code_files

        report = self._without_baseline(check(self.project, selection, progress or no_progress), selection)
        self._remember(report)
        if self._cache and not report.failures:
            repo = self.project.repo
            # Rules search the whole work tree through git, so every file counts, not only those that were opened.
            other_files = [*filter(None, files), *code_files()]
            self._cache.store(request, report, repo.git_listing, repo.files | repo.disk.touched, other_files)
        return report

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
        if not report.failures:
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
