"""`doc-check --explain FILE:LINE`: each claim on a line, and the verdict on it."""

import os
from collections.abc import Iterator

from doc_check.claims.judge import judge_of
from doc_check.claims.model import Kind, Verdict, when
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Finding
from doc_check.core.text import plural, printable
from doc_check.engine.checker import Checker
from doc_check.engine.registry import enabled_rules
from doc_check.engine.selection import Selection
from doc_check.markdown.document import Document

_MOST_SHOWN = 5  # a name such as `index.ts` can mean hundreds of files
_MEANINGS = {
    "holds": "nothing shows it to be stale",
    "broken": "it held when it was written, and no longer does",
    "never held": "it did not hold when it was written either",
    "record": "it stands in a history file, a dated entry, a ticked task or struck-through text",
    "unknown": "it does not hold, and this clone lacks the history to tell whether it ever did",
}


def explain(checker: Checker, place: str) -> int:
    document, line = _open(checker, place)
    judge = judge_of(checker.project)
    report = checker.report(Selection([document.path], is_by_user=False))
    reported = {(finding.path, finding.span): finding for finding in reversed(report.findings)}
    kinds: list[Kind] = []
    for rule in enabled_rules(checker.project.config).values():
        kinds += rule.kinds
    entries = {}
    for kind in kinds:
        for verdict in judge.verdicts(kind, [document]):
            claim = verdict.claim
            span = document.span(claim.start, claim.end)
            written = document.text[claim.start : claim.end]
            if not span.line <= line <= span.end_line:
                continue
            # Some kinds try every word, and a plain one that leads nowhere is no news.
            cited = kind.cites(claim, judge.now)
            if cited or verdict.fault or not written.isalpha():
                finding = reported.get((document.path, span))
                entries[span, f"{kind.name} `{written}`"] = _details(verdict, cited, finding)
    for span, title in sorted(entries):
        print(printable(f"{document.path}:{span.line}:{span.column}: {title}"))
        for detail in entries[span, title]:
            print(f"  {printable(detail)}")
    if not entries:
        print(printable(f"{document.path}:{line}: nothing on this line is read as a claim"))
    if report.failures:
        raise DocCheckError("; ".join(report.failures))
    return 0


def _open(checker: Checker, place: str) -> tuple[Document, int]:
    file, _, number = place.rpartition(":")
    if not file or not number.isdecimal():
        raise DocCheckError(f"--explain takes FILE:LINE, such as CLAUDE.md:12, and got {place!r}")
    if not os.path.lexists(file):
        raise DocCheckError(f"{file}: no such file")
    document = checker.project.library.open(checker.location.relative(file))
    if not 0 < float(number) <= len(document.lines):  # `int` refuses very long numbers
        raise DocCheckError(f"{file} has {plural(len(document.lines), 'line')}, so there is no line {number}")
    return document, int(number)


def _details(verdict: Verdict, cited: list[str], finding: Finding | None) -> Iterator[str]:
    yield f"{verdict.status}: {_MEANINGS[verdict.status]}"
    if cited:
        shown = ", ".join(f"`{path or '.'}`" for path in cited[:_MOST_SHOWN])
        if len(cited) > _MOST_SHOWN:
            shown += f" and {len(cited) - _MOST_SHOWN} more"
        yield f"leads to {shown}"
    if verdict.first_written is not None:
        yield f"first written {when(verdict.first_written)}"
    if verdict.last_worded is not None and verdict.last_worded != verdict.first_written:
        yield f"last reworded {when(verdict.last_worded)}"
    if verdict.held_at:
        yield f"held at {verdict.held_at[:7]}"
    if verdict.fault and finding:
        yield f"reported as {finding.severity}[{finding.rule}]: {verdict.fault.message}"
    elif verdict.fault:
        yield f"not reported, as it is suppressed, in the baseline or part of another finding: {verdict.fault.message}"
