"""One line per finding, for editors and grep."""

from doc_check.core import paths
from doc_check.core.findings import Finding, Report
from doc_check.core.text import plural, printable
from doc_check.report.terminal import Styled

COLOURS = {"error": "bold red", "warning": "bold yellow"}


def render(report: Report, folder: str) -> Styled:
    for finding in report.findings:
        yield from headline(finding, folder)


def headline(finding: Finding, folder: str) -> Styled:
    path = paths.relative(finding.path, folder) if folder else finding.path
    yield f"{printable(path)}:{finding.span.line}:{finding.span.column}: ", "bold"
    yield f"{finding.severity}[{finding.rule}]", COLOURS[finding.severity]
    yield f" {printable(finding.message)}\n"


def totals(report: Report) -> Styled:
    errors = sum(finding.severity == "error" for finding in report.findings)
    warnings, fixable = len(report.findings) - errors, sum(bool(finding.edits) for finding in report.findings)
    found = f"{plural(errors, 'error')}, {plural(warnings, 'warning')}" if report.findings else "no problems"
    yield f"Checked {plural(len(report.files), 'file')}: {found}.", "bold"
    if fixable:
        yield f" `doc-check --fix` mends {fixable}."
    if report.failures:
        yield f" {plural(len(report.failures), 'file')} could not be checked.", COLOURS["error"]
    yield "\n"


def statistics(report: Report) -> Styled:
    width = max(len(count.rule) for count in report.counts)
    yield f"{'rule':<{width}}  examined  found\n", "bold"
    for rule, examined, found in report.counts:
        yield f"{rule:<{width}}  {examined:>8,}  {found:>5,}" + ("\n" if examined else "  applied to nothing\n")
    yield "\n"
