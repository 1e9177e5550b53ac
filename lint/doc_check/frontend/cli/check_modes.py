"""What a check can do with its findings, other than report them: fix them, show the fixes, or record a baseline."""

import json
import os
import shlex
import sys

from doc_check.core.findings import Report
from doc_check.core.kinds import is_mounted
from doc_check.core.terminal import show_patch
from doc_check.core.text import plural, printable
from doc_check.edit.writer.files import access_like, write_output
from doc_check.edit.writer.write import write_files
from doc_check.engine.baseline import baseline_bytes, is_baseline
from doc_check.engine.checker import Checker
from doc_check.engine.selection import Selection
from doc_check.frontend.cli.printing import print_messages


def fix(checker: Checker, selection: Selection) -> Report:
    """Apply the certain fixes, and give the report on what is left."""
    changes, mended, left = checker.fixes(selection)
    write_files(checker.project.repo, changes, "doc-check --fix")
    left.notices.append(f"mended {plural(mended, 'finding')} in {plural(len(changes), 'file')}")
    return left


def show_fixes(checker: Checker, selection: Selection) -> int:
    """The exit status is 1 if there are any."""
    changes, mended, left = checker.fixes(selection)
    for path, data in changes.items():
        show_patch(path, checker.project.repo.read_if_present(path), data)
    print(f"`doc-check --fix` would mend {plural(mended, 'finding')}.", file=sys.stderr)
    print_messages(left.failures)
    if left.failures:
        return 2
    return 1 if changes else 0


def write_baseline(checker: Checker, report: Report, file: str) -> None:
    # A baseline is committed, and it quotes the text that each finding marks.
    repo, files = checker.project.repo, sorted({finding.path for finding in report.findings})
    private = set(filter(is_mounted, files))
    place = checker.location.inside(os.path.realpath(file))
    if place is None or not repo.kept_out_of_git([place]):
        in_project = [path for path in files if path not in private]
        private.update(repo.kept_out_of_git(in_project), repo.filtered(in_project))
    findings = [finding for finding in report.findings if finding.path not in private]
    access = access_like(checker.location, {finding.path for finding in findings})
    write_output(file, baseline_bytes(findings), "doc-check baseline", is_baseline, access)
    print(f"Recorded {plural(len(findings), 'finding')} in {printable(file)}.")
    if private:
        print(f"Left out those in {plural(len(private), 'private file')}, such as {printable(min(private))}.")
    if place is None:
        print(printable(f"To hide them, pass `--baseline {shlex.quote(file)}`."))
    elif place != checker.project.config.baseline:
        setting = f"baseline = {json.dumps(place, ensure_ascii=False)}"
        print(printable(f"To hide them in every run, write `{setting}` at the top of doc-check's settings."))
