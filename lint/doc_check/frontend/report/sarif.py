"""SARIF 2.1.0, for code scanning services."""

import gzip
import json
import os
import re
from collections import defaultdict
from pathlib import Path
from typing import Any
from urllib.parse import quote

from doc_check import __version__
from doc_check.core.findings import Finding, Report, Span
from doc_check.core.terminal import complain
from doc_check.core.text import printable
from doc_check.engine.registry import installed_rules

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/cos02/schemas/sarif-schema-2.1.0.json"
# GitHub's limits. A result may have 1,000 locations, of which one is its own.
MOST_RESULTS = 25_000
MOST_RELATED = 999
MOST_COMPRESSED_BYTES = 10_000_000


def as_sarif(report: Report) -> str:
    """GitHub rejects the whole file when it passes a limit, so what does not fit is left out, the warnings first."""
    findings = sorted(report.findings, key=lambda finding: finding.severity != "error")
    kept = []
    for finding in findings[:MOST_RESULTS]:
        kept.append(finding._replace(related=finding.related[:MOST_RELATED]))
    while kept and len(gzip.compress(_log(report, kept).encode(), compresslevel=1)) > MOST_COMPRESSED_BYTES:
        kept = kept[: len(kept) * 3 // 4]
    if kept != findings:
        cut = f"the SARIF holds {len(kept):,} of the {len(findings):,} findings, errors first, with up to "
        cut += f"{MOST_RELATED} related places each, since GitHub accepts no more; --format json has them all"
        complain("doc-check", cut)
        report = report._replace(notices=[*report.notices, cut])
    return _log(report, kept)


def _log(report: Report, findings: list[Finding]) -> str:
    rules, notifications = [], []
    numbers = {}
    for number, rule in enumerate(installed_rules().values()):
        numbers[rule.name] = number
        manual = _without_placeholders((rule.manual or "").strip() or rule.name)
        summary = {"text": manual.partition("\n")[0]}
        texts = {"shortDescription": summary, "fullDescription": summary, "help": {"text": manual, "markdown": manual}}
        rules.append({"id": rule.name, **texts, "defaultConfiguration": {"level": rule.severity}})
    for level, messages in ("warning", report.notices), ("error", report.failures):
        for message in messages:
            notifications.append({"level": level, "message": _message(message)})
    run = {
        "tool": {"driver": {"name": "doc-check", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not report.failures, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "defaultEncoding": "utf-8",
        "results": [_result(finding, numbers.get(finding.rule, -1)) for finding in findings],
    }
    return json.dumps({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _result(finding: Finding, rule_number: int) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "ruleIndex": rule_number,
        "level": finding.severity,
        "message": _message(finding.message, finding.cure),
        "locations": [_location(finding.path, finding.span)],
    }
    for number, other in enumerate(finding.related):
        related = {"id": number, **_location(other.path, other.span), "message": _message(other.message)}
        result.setdefault("relatedLocations", []).append(related)
    replacements = defaultdict(list)
    for path, span, text in finding.edits:
        if span is None:  # SARIF cannot say "the whole file" without knowing its length
            return result
        replacements[path].append({"deletedRegion": _region(span), "insertedContent": {"text": text}})
    changes = []
    for path, in_file in replacements.items():
        changes.append({"artifactLocation": _artifact(path), "replacements": in_file})
    if changes:
        result["fixes"] = [{"artifactChanges": changes}]
    return result


def _location(path: str, span: Span) -> dict[str, Any]:
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": _region(span)}}


def _artifact(path: str) -> dict[str, str]:
    if os.path.isabs(path):  # the auto-memory lies outside the project
        return {"uri": Path(path).as_uri()}
    return {"uri": quote(os.fsencode(path)), "uriBaseId": "%SRCROOT%"}


def _region(span: Span) -> dict[str, int]:
    return dict(zip(("startLine", "startColumn", "endLine", "endColumn"), span, strict=True))


def _message(message: str, cure: str = "") -> dict[str, str]:
    text = f"{printable(message)}\n{printable(cure)}".strip("\n")
    if "](" in text:  # a viewer would make a link of it, even in plain text
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    return {"text": _without_placeholders(text)}


def _without_placeholders(text: str) -> str:
    """SARIF reads `{0}` as an argument, and a doubled brace as a brace."""
    return text.replace("{", "{{").replace("}", "}}")
