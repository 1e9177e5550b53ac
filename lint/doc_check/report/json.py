"""Findings for programs."""

import json

from doc_check.core.findings import Report
from doc_check.report.terminal import Styled

VERSION = 1


def render(report: Report, folder: str, stats: bool = False) -> Styled:
    findings = [
        {
            "path": finding.path,
            **finding.span._asdict(),
            "rule": finding.rule,
            "severity": finding.severity,
            "message": finding.message,
            "cure": finding.cure,
            "fixable": bool(finding.edits),
        }
        for finding in report.findings
    ]
    record = {"version": VERSION, "files": len(report.files), "findings": findings}
    if stats:
        record["stats"] = {rule: {"examined": examined, "found": found} for rule, examined, found in report.counts}
    if report.failures:
        record["failures"] = report.failures
    yield json.dumps(record, indent=2) + "\n"
