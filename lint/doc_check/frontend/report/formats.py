"""A report in each format. Every check prints one, so the long and the rare ones are imported late."""

import json
import unicodedata
from typing import Any

from doc_check.core import paths
from doc_check.core.findings import Finding, Report, Span
from doc_check.core.terminal import Styled, plain
from doc_check.core.text import fence_around, plural, printable, without_ci_commands

COLOURS = {"error": "bold red", "warning": "bold yellow"}
MANY_FINDINGS = 20  # fewer fit on a few screens, and need no overview
MOST_SUMMARY_BYTES = 1_000_000  # GitHub drops the whole summary of a step once it passes 1 MiB
_CONTEXT = 50  # characters shown on each side of a span
_LONGEST_SPAN = 100
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report, folder: str, form: str, stats: bool = False, quiet: bool = False) -> Styled:
    """All that goes to standard output. `folder` is the working directory, and `form` one of the formats."""
    if form == "json":
        yield _as_json(report, stats)
        return
    if form == "sarif":
        from doc_check.frontend.report.sarif import as_sarif

        yield as_sarif(report)
        return
    for finding in report.findings:
        if form == "github":
            yield _annotation(finding)
        else:
            yield f"{_place(finding.path, finding.span, folder)}: ", "bold"
            yield f"{finding.severity}[{finding.rule}]", COLOURS[finding.severity]
            yield f" {printable(finding.message)}\n"
        if form == "text":
            yield from _details(finding, folder)
    if stats:
        yield f"{'rule':<24}  examined  found\n", "bold"
        for rule, examined, found in report.counts:
            yield f"{rule:<24}  {examined:>8,}  {found:>5,}"
            if not examined:
                yield "  applied to nothing"
            yield "\n"
        yield "\n"
    if len(report.findings) >= MANY_FINDINGS and form != "github" and not quiet:
        from doc_check.frontend.report.overview import overview

        yield from overview(report.findings, report.in_use)
    if not quiet:
        yield from totals(report)


def totals(report: Report) -> Styled:
    errors = fixable = 0
    for finding in report.findings:
        errors += finding.severity == "error"
        fixable += bool(finding.edits)
    found = "no problems"
    if report.findings:
        found = f"{plural(errors, 'error')}, {plural(len(report.findings) - errors, 'warning')}"
    yield f"Checked {plural(len(report.files), 'file')}: {found}.", "bold"
    if fixable:
        yield f" `doc-check --fix` mends {fixable}."
    if report.failures:
        yield " The check is incomplete.", COLOURS["error"]
    yield "\n"


def step_summary(report: Report) -> str:
    """For the page of a GitHub job, where a step gets only ten annotations of each severity."""
    listing = ""
    for message in *report.failures, *report.notices:
        listing += printable(message) + "\n"
    listing += plain(render(report, "", "concise", quiet=True))
    if len(listing.encode()) > MOST_SUMMARY_BYTES:
        listing = listing.encode()[:MOST_SUMMARY_BYTES].decode(errors="ignore") + "\nThe step's log has the rest.\n"
    fence = fence_around(listing)  # so that the documents' text stays text
    return f"### doc-check\n\n{fence}text\n{plain(totals(report))}{listing}{fence}\n\n"


def _place(path: str, span: Span, folder: str = "") -> str:
    return f"{printable(paths.seen_from(folder, path))}:{span.line}:{span.column}"


def _details(finding: Finding, folder: str) -> Styled:
    """The source line with its span marked, the related places, and the cure."""
    gutter = " " * len(str(finding.span.line))
    if finding.source_line.strip():
        before, marked, after = _excerpt(finding.source_line, finding.span)
        yield f"  {finding.span.line} | {before}{marked}{after}\n"
        if marked:
            yield f"  {gutter} | {' ' * _width(before)}"
            yield "^" * _width(marked) + "\n", COLOURS[finding.severity]
    for other in finding.related:
        yield f"  {gutter} > {_place(other.path, other.span, folder)}: {printable(other.message)}\n"
    if finding.cure:
        yield f"  {gutter} = {printable(finding.cure)}\n"
    yield "\n"


def _excerpt(line: str, span: Span) -> list[str]:
    start = span.column - 1
    end = start + _LONGEST_SPAN
    if span.end_line == span.line:
        end = min(end, span.end_column - 1)
    before, after = line[:start], line[end:]
    if len(before) > _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "..."
    return [printable(text.replace("\t", "    ")) for text in (before, line[start:end], after)]


def _width(text: str) -> int:
    width = 0
    for char in text:
        if unicodedata.category(char) not in ("Mn", "Cf"):
            width += 1 + (unicodedata.east_asian_width(char) in "WF")
    return width


def _annotation(finding: Finding) -> str:
    """A workflow command. Its path starts at the root wherever the run did, since GitHub looks it up there."""
    span, path = finding.span, printable(finding.path).translate(_IN_PROPERTY)
    title = f"doc-check ({finding.rule})".translate(_IN_PROPERTY)
    properties = f"title={title},file={path},line={span.line},endLine={span.end_line}"
    if span.line == span.end_line:  # GitHub takes columns for one line only
        properties += f",col={span.column},endColumn={span.end_column}"
    lines = [f"{_place(finding.path, span)}: {finding.message}"]  # the job's log shows the message alone
    for other in finding.related:
        lines.append(f"{_place(other.path, other.span)}: {other.message}")
    message = without_ci_commands("\n".join(map(printable, [*lines, finding.cure])).rstrip())
    return f"::{finding.severity} {properties}::{message.translate(_IN_MESSAGE)}\n"


def _as_json(report: Report, stats: bool) -> str:
    record: dict[str, Any] = {"version": 1, "files": len(report.files), "findings": []}
    for finding in report.findings:
        entry = {"path": finding.path, **finding.span._asdict(), "rule": finding.rule, "severity": finding.severity}
        entry |= {"message": finding.message, "cure": finding.cure, "fixable": bool(finding.edits)}
        for path, span, message in finding.related:
            entry.setdefault("related", []).append({"path": path, **span._asdict(), "message": message})
        record["findings"].append(entry)
    if stats:
        record["stats"] = {}
        for rule, examined, found in report.counts:
            record["stats"][rule] = {"examined": examined, "found": found}
    if report.failures:
        record["failures"] = report.failures
    return json.dumps(record, indent=2) + "\n"
