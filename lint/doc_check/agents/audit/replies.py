"""What one auditor reported, as far as it can be verified."""

import json
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from doc_check.agents.audit.record import audited_of, sections_of
from doc_check.agents.runner.agent import Reply
from doc_check.agents.runner.answers import read_answer
from doc_check.agents.sync.attempt import fenced
from doc_check.core import paths
from doc_check.core.findings import Span
from doc_check.core.text import Source
from doc_check.project import audit_file
from doc_check.project.audit_file import AuditFinding, SectionState, fingerprint, lines_of, occurrences
from doc_check.project.project import Project

_SECOND_TRY = """\
# Your last answer

These findings of yours could not be verified, each for the reason given. The others were taken. Answer again in the
same form, with only these, and copy each quote exactly from its file. Give one that you now doubt as "suspect".
"""
# A model copies words faithfully, and links, tags, entities, markup, hyphens and quotation marks less so.
_GAP = r"""(?:\]\([^()\s]*\)|</?(?:a|b|i|br|em|kbd|code|strong)\b[^<>\n]*>|&#?\w+;|[-\s`*_~\\\[\]<>#|&'"]|[^\w\0-~])"""


class Discard(NamedTuple):
    item: object  # as the auditor wrote it
    path: str
    quote: str
    reason: str
    is_fault_lost: bool  # whether a finding that may be certain went with it, and not only some evidence or a doubt


class PassResult(NamedTuple):
    findings: list[AuditFinding]
    discards: list[Discard]
    failure: str = ""

    @property
    def fault(self) -> str:
        """Why the pass counts as failed; empty if it does not."""
        if self.discards and not self.findings:
            return "reported only findings that could not be verified"
        return self.failure

    def second_try(self, prompt: str) -> str:
        lines = []
        for discard in self.discards:
            lines += [json.dumps(discard.item, ensure_ascii=False), f"  Reason: {discard.reason}"]
        return "\n".join([prompt, _SECOND_TRY, fenced("\n".join(lines), "text")])

    def corrected(self, second: "PassResult") -> "PassResult":
        """With the answer to the second try. Silence on a finding that was sent back does not settle it."""
        findings = {(each.path, each.quote): each for each in self.findings + second.findings}
        answered = len(findings) - len(self.findings) + len(second.discards)
        if second.failure or answered < sum(each.is_fault_lost for each in self.discards):
            return PassResult(list(findings.values()), self.discards)
        return PassResult(list(findings.values()), second.discards)


def read_reply(project: Project, reply: Reply, prompt: str, asked: Collection[SectionState]) -> PassResult:
    answer = read_answer(reply.output, prompt, "findings")
    if reply.failure or answer.items is None or (answer.is_damaged and not answer.items):
        return PassResult([], [], (reply.failure or "printed no findings that parse") + reply.hint)
    result = PassResult([], [])
    if answer.is_damaged:
        result.discards.append(Discard("", "", "", "a further list of findings is not valid JSON", True))
    keys = {state.key for state in asked}
    for item in answer.items:
        fields = item if isinstance(item, dict) else {}
        source = _source(project, reply, fields)
        quote = str(fields.get("quote") or "")
        verdict = str(fields.get("verdict")).strip().lower()
        problem = fields.get("problem")
        spans = meant(source, quote)
        evidence, faults = _evidence(project, reply, fields.get("evidence") or [])
        is_lost = verdict != "suspect"
        if verdict not in ("certain", "suspect") or not isinstance(problem, str):
            faults = ["it lacks a problem, or a verdict of certain or suspect"]
        elif not spans:
            faults = ["the quote is not in that file"]
        else:
            finding = _finding(project, source, spans, keys, problem, verdict)
            is_lost = finding.is_certain and bool(faults) and not evidence
            if not is_lost:
                result.findings.append(finding._replace(evidence=evidence))
        if faults:
            result.discards.append(Discard(item, source.path, quote, "; ".join(faults), is_lost))
    return result


def meant(source: Source, quote: str) -> list[Span]:
    """Each place that the quote may stand for, with the markup at its edges."""
    spans = occurrences(source, quote)
    pieces = re.findall(r"[A-Za-z0-9]+|\S", re.sub(_GAP, " ", quote))
    if spans or not pieces:
        return spans
    return audit_file.whole_words(source, "[`*_]{0,3}" + f"{_GAP}*+".join(map(re.escape, pieces)) + "[`*_]{0,3}")


def _finding(
    project: Project, source: Source, spans: list[Span], asked: set[tuple[str, str]], problem: str, verdict: str
) -> AuditFinding:
    shown: set[int] = set()
    for section in sections_of(source):
        if section.key in asked:
            shown.update(section.lines)
    # Of several places, it is one that the auditor was shown, and of those the line that has least else on it.
    span = min(spans, key=lambda each: (each.line not in shown, len(lines_of(source, each))))
    quote, lines = _text(source, span), lines_of(source, span)
    if len(occurrences(source, quote)) > 1:
        quote = lines.strip()
    # Only a document that speaks of today is ever handed to a fixer.
    if not (shown or source.path in project.markdown) or not audited_of(project, [source.path]):
        verdict = "suspect"
    return AuditFinding(source.path, quote, fingerprint(lines), " ".join(problem.split())[:1_000], verdict, [])


def _evidence(project: Project, reply: Reply, given: object) -> tuple[list[tuple[str, str | None]], list[str]]:
    """What is in place, and what is wrong with each of the rest."""
    evidence: list[tuple[str, str | None]] = []
    faults = []
    if not isinstance(given, list):
        given = [given]
    for each in given:
        if not isinstance(each, dict) or not isinstance(each.get("path"), str):
            faults.append("some evidence lacks its path")
            continue
        source = _source(project, reply, each)
        quote = str(each.get("quote") or "").strip()
        if not quote and source.path == paths.join("", source.path):
            mark = "" if project.repo.find(source.path) else None  # it exists, or does not
            evidence.append((source.path, mark))
        elif spans := meant(source, quote):
            evidence.append((source.path, _text(source, spans[0])))
        else:
            faults.append(f'the evidence "{quote}" is not in {source.path}')
    return list(dict.fromkeys(evidence)), faults


def _source(project: Project, reply: Reply, fields: dict[str, Any]) -> Source:
    """Under its real path."""
    path = reply.project_path(str(fields.get("path", "")))
    if path == paths.join("", path):
        path = project.repo.find(path) or path
    return audit_file.source_of(project, path)


def _text(source: Source, span: Span) -> str:
    return source.text[source.offset(span.line, span.column) : source.offset(span.end_line, span.end_column)]
