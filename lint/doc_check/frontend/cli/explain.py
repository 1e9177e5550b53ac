"""`doc-check --explain FILE:LINE`: each claim on a line, and the verdict on it."""

import os
from collections.abc import Iterator
from itertools import chain

from doc_check.claims.judge import judge_of
from doc_check.claims.model import Verdict, when
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Finding
from doc_check.core.text import plural, printable
from doc_check.engine.checker import Checker
from doc_check.engine.registry import enabled_rules
from doc_check.engine.selection import Selection

_MOST_SHOWN = 5  # a name such as `index.ts` can mean hundreds of files
_MEANINGS = {
    "holds": "nothing shows it to be stale",
    "broken": "it held when it was written, and no longer does",
    "never held": "it did not hold when it was written either",
    "record": "it stands in a history file, a dated entry, a ticked task or struck-through text",
    "unknown": "it does not hold, and this clone lacks the history to tell whether it ever did",
}


def explain(checker: Checker, place: str) -> int:
    file, _, number = place.rpartition(":")
    if not file or not number.isdecimal():
        raise DocCheckError(f"--explain takes FILE:LINE, such as CLAUDE.md:12, and got {place!r}")
    if not os.path.lexists(file):
        raise DocCheckError(f"{file}: no such file")
    document = checker.project.library.open(checker.location.relative(file))
    judge = judge_of(checker.project)
    if not 0 < float(number) <= len(document.lines):  # `int` refuses very long numbers
        raise DocCheckError(f"{file} has {plural(len(document.lines), 'line')}, so there is no line {number}")
    report = checker.report(Selection([document.path], is_by_user=False))
    entries = {}
    for kind in chain.from_iterable(rule.kinds for rule in enabled_rules(checker.project.config).values()):
        for verdict in judge.verdicts(kind, [document]):
            claim = verdict.claim
            span = document.span(claim.start, claim.end)
            written = document.text[claim.start : claim.end]
            if not span.line <= int(number) <= span.end_line:
                continue
            # Some kinds try every word, and a plain one that leads nowhere is no news.
            if (cited := kind.cites(claim, judge.now)) or verdict.fault or not written.isalpha():
                reported = [each for each in report.findings if (each.path, each.span) == (document.path, span)]
                entries[span, f"{kind.name} `{written}`"] = _details(verdict, cited, reported)
    for span, title in sorted(entries):
        print(printable(f"{document.path}:{span.line}:{span.column}: {title}"))
        for detail in entries[span, title]:
            print(f"  {printable(detail)}")
    if not entries:
        print(printable(f"{document.path}:{number}: nothing on this line is read as a claim"))
    if report.failures:
        raise DocCheckError("; ".join(report.failures))
    return 0


def _details(verdict: Verdict, cited: list[str], reported: list[Finding]) -> Iterator[str]:
    yield f"{verdict.status}: {_MEANINGS[verdict.status]}"
    if cited:
        more = f" and {len(cited) - _MOST_SHOWN} more" if cited[_MOST_SHOWN:] else ""
        yield "leads to " + ", ".join(f"`{path or '.'}`" for path in cited[:_MOST_SHOWN]) + more
    if verdict.first_written is not None:
        yield f"first written {when(verdict.first_written)}"
    if verdict.last_worded is not None and verdict.last_worded != verdict.first_written:
        yield f"last reworded {when(verdict.last_worded)}"
    if verdict.held_at:
        yield f"held at {verdict.held_at[:7]}"
    if verdict.fault and reported:
        yield f"reported as {reported[0].severity}[{reported[0].rule}]: {verdict.fault.message}"
    elif verdict.fault:
        yield f"not reported, as it is suppressed, in the baseline or part of another finding: {verdict.fault.message}"
