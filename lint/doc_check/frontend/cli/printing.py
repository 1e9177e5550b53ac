"""Print a report: findings on standard output, and what limits or fails the run on standard error."""

import os
import sys
import time
from collections.abc import Iterator, Sequence
from importlib import import_module

from doc_check.core.findings import Report
from doc_check.core.terminal import complain, show
from doc_check.files.location import Location
from doc_check.frontend.report import concise
from doc_check.frontend.report.overview import overview

_QUIET_SECONDS = 1.0
_STARTED = time.monotonic()


def print_report(report: Report, folder: str, form: str, *, stats: bool = False, quiet: bool = False) -> None:
    """`folder` is the working directory, and `form` one of the formats."""
    render = import_module(f"doc_check.frontend.report.{form}").render
    show(render(report, folder, stats) if form == "json" else render(report, folder))
    if form in ("text", "concise", "github") and stats:
        show(concise.statistics(report))
    if form in ("text", "concise") and not quiet:
        show(overview(report.findings, report.in_use))
    if form in ("text", "concise", "github") and not quiet:
        show(concise.totals(report))
    if form == "github" and (summary_file := os.environ.get("GITHUB_STEP_SUMMARY")):
        from doc_check.frontend.report.step_summary import step_summary

        with open(summary_file, "a", encoding="utf-8") as file:
            file.write(step_summary(report))
    print_messages(report.failures if quiet else [*report.notices, *report.failures])


def with_memory_paths(report: Report, location: Location) -> Report:
    findings = []
    for finding in report.findings:
        edits = tuple(edit._replace(path=location.shown(edit.path)) for edit in finding.edits)
        related = tuple(other._replace(path=location.shown(other.path)) for other in finding.related)
        findings.append(finding._replace(path=location.shown(finding.path), edits=edits, related=related))
    return report._replace(findings=findings)


def print_messages(messages: list[str]) -> None:
    for message in messages:
        complain("doc-check", message.replace("\n", "\\n"))
    sys.stderr.flush()


def progress(steps: Sequence[str], label: str) -> Iterator[str]:
    on_terminal = sys.stderr.isatty()
    for done, step in enumerate(steps):
        if on_terminal and time.monotonic() - _STARTED > _QUIET_SECONDS:
            from rich.console import Console
            from rich.progress import track

            yield from track(steps[done:], label, len(steps), done, console=Console(stderr=True), transient=True)
            return
        yield step
