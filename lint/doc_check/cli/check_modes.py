"""What a check does with its findings: report, fix, show the fixes, or record a baseline."""

import argparse
import sys

from doc_check.core.findings import Report
from doc_check.core.text import decode, plural, printable
from doc_check.engine.baseline import apply_baseline, baseline_bytes
from doc_check.engine.cache import Cache
from doc_check.engine.check import check
from doc_check.engine.fix import fixed
from doc_check.engine.head_start import HeadStart
from doc_check.engine.registry import code_files
from doc_check.engine.selection import Selection
from doc_check.project.project import Project
from doc_check.repo.tree import Repo
from doc_check.repo.writer import write_atomically, write_files
from doc_check.report.progress import progress
from doc_check.report.terminal import Styled, show


def run(
    repo: Repo, named: list[str], options: argparse.Namespace, cache: Cache | None, head_start: HeadStart | None
) -> Report | int:
    """A report to print, or the exit status when all has been said."""
    project, selection = Project.of(repo, options.config), Selection(named, options.all)
    if options.fix or options.diff:
        changes, count, report = fixed(project, selection, head_start)
        if options.diff:
            show(_diff(project, changes))
            print(f"`doc-check --fix` would mend {plural(count, 'finding')}.", file=sys.stderr)
            return report if report.failures else int(bool(changes))
        write_files(repo.location, changes)
        report.notices.append(f"mended {plural(count, 'finding')} in {plural(len(changes), 'file')}")
    else:
        report = check(project, selection, progress, head_start)
    if options.write_baseline and not report.failures:
        write_atomically(options.write_baseline, baseline_bytes(report.findings))
        print(f"Recorded {plural(len(report.findings), 'finding')} in {printable(options.write_baseline)}.")
        return 0
    report = apply_baseline(project, selection, report, options.baseline)
    if cache and not report.failures:
        files = [file for file in (options.config, options.baseline) if file]
        # Rules search the whole work tree through git, so every file counts, not only those that were opened.
        cache.store(report, repo.git_listing, repo.files | repo.disk.touched, [*files, *code_files()])
    return report


def _diff(project: Project, changes: dict[str, bytes]) -> Styled:
    import difflib

    for path, data in changes.items():
        old, new = (
            decode(each).removesuffix("\n").split("\n") for each in (project.repo.read_if_present(path) or b"", data)
        )
        for line in difflib.unified_diff(old, new, f"a/{path}", f"b/{path}", lineterm=""):
            yield printable(line) + "\n", {"+": "green", "-": "red", "@": "cyan"}.get(line[0], "")
