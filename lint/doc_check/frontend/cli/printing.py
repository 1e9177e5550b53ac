"""Findings go to standard output. Progress, and what limits or fails the run, go to standard error."""

import os
import sys
import time
from collections.abc import Iterator, Sequence

from doc_check.core.findings import Report
from doc_check.core.terminal import complain, show, takes_escapes
from doc_check.frontend.report.formats import render, step_summary

_LONG_RUN = time.monotonic() + 1  # the moment from which progress is shown


def print_report(report: Report, folder: str, form: str, *, stats: bool = False, quiet: bool = False) -> None:
    """`folder` is the working directory, and `form` one of the formats."""
    show(render(report, folder, form, stats, quiet))
    if form == "github" and (summary_file := os.environ.get("GITHUB_STEP_SUMMARY")):
        with open(summary_file, "a", encoding="utf-8") as file:
            file.write(step_summary(report))
    if not quiet:
        print_messages(report.notices)
    print_messages(report.failures)


def print_messages(messages: list[str]) -> None:
    for message in messages:
        complain("doc-check", message.replace("\n", "\\n"))


def progress(steps: Sequence[str], label: str) -> Iterator[str]:
    """Passes the steps on. In a long run on a terminal, a count stands there while each is worked on."""
    on_terminal = takes_escapes(sys.stderr)
    for done, step in enumerate(steps):
        if on_terminal and time.monotonic() > _LONG_RUN:
            print(f"{label}: {done:,} of {len(steps):,}", end="\r", file=sys.stderr, flush=True)
        yield step
    if on_terminal:
        print("\x1b[K", end="", file=sys.stderr, flush=True)  # erases the line
