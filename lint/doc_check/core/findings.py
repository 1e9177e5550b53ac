"""What a check produces."""

from typing import Literal, NamedTuple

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


class RuleCount(NamedTuple):
    rule: str
    examined: int
    found: int


class Report(NamedTuple):
    files: list[str]
    findings: list[Finding]
    counts: list[RuleCount]
    notices: list[str]  # what limits the run without failing it, such as a shallow clone
    failures: list[str]  # files that could not be checked

    def exit_status(self, strict: bool = False) -> int:
        if self.failures:
            return 2
        return int(any(strict or finding.severity == "error" for finding in self.findings))
