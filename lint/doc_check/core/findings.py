"""What a check produces."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """Lines and columns count characters from 1, a BOM aside. The end column is the first one past the span."""

    line: int
    column: int
    end_line: int
    end_column: int


FILE_START = Span(1, 1, 1, 1)


class Edit(NamedTuple):
    """Put `text` in the place of `span`, or of the whole file when `span` is None."""

    path: str
    span: Span | None
    text: str


class Related(NamedTuple):
    """Another place that a finding is about, such as the first copy of a repeated paragraph."""

    path: str
    span: Span
    message: str


class Finding(NamedTuple):
    path: str
    span: Span
    rule: str
    severity: Severity
    message: str
    cure: str = ""
    edits: tuple[Edit, ...] = ()
    source_line: str = ""
    subject: str = ""  # what the finding is about, free of line numbers: a baseline's key
    related: tuple[Related, ...] = ()
    size: int | None = None  # of a fault that can grow, such as the lines of a file that is too long


def finding_from_row(row: list[Any]) -> Finding:
    """The finding that JSON has made a list of."""
    path, span, rule, severity, message, cure, edit_rows, source_line, subject, related_rows, size = row
    edits = tuple(Edit(file, place and Span(*place), text) for file, place, text in edit_rows)
    related = tuple(Related(file, Span(*place), note) for file, place, note in related_rows)
    return Finding(path, Span(*span), rule, severity, message, cure, edits, source_line, subject, related, size)


def by_place(finding: Finding) -> tuple[str, Span, str, str, str]:
    """The order in which findings are reported."""
    return finding.path, finding.span, finding.rule, finding.severity, finding.message


class RuleCount(NamedTuple):
    rule: str
    examined: int
    found: int


class Report(NamedTuple):
    files: list[str]
    findings: list[Finding]
    counts: list[RuleCount]
    notices: list[str]  # what limits the run without failing it, such as a shallow clone
    failures: list[str]  # what could not be checked, such as an unreadable file, or history when git fails
    in_use: Sequence[str] = ()  # the notes and folders that the agent loads or is sent to

    def exit_status(self, strict: bool = False) -> int:
        if self.failures:
            return 2
        for finding in self.findings:
            if strict or finding.severity == "error":
                return 1
        return 0
