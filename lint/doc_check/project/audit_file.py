"""What audits found and read, as it is stored, and which of the findings still stand.

One JSON object a line, so that git merges it. What may not be committed goes to a twin in the state folder.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Related, Span
from doc_check.core.text import Source, decode
from doc_check.project.project import Project

VERSION = 1
SHARED_FILE = ".doc-check-audit.jsonl"
LOCAL_FILE = "findings.jsonl"  # in the state folder
_MOST_OCCURRENCES = 10  # of one quote; the default `max-lines` would let a fixer mend no more


class SectionState(NamedTuple):
    """A section that was audited, by the fingerprints of its text and of the files and folders that it cites."""

    path: str
    text: str
    code: str
    cites: tuple[str, ...]

    @property
    def key(self) -> tuple[str, str]:
        return self.path, self.text


class AuditFinding(NamedTuple):
    path: str
    quote: str  # as the file has it
    lines: str  # the fingerprint of the lines that it stood on, by which it is followed to another document
    problem: str
    verdict: str  # "certain" or "suspect"
    evidence: list[tuple[str, str | None]]  # paths with quotes. "" says that the path exists, and None that it does not

    @property
    def is_certain(self) -> bool:
        return self.verdict == "certain"


class PlacedFinding(NamedTuple):
    """A finding whose quote is in place."""

    finding: AuditFinding
    source: Source
    spans: list[Span]
    is_grounded: bool  # whether its evidence is in place too
    message: str
    cure: str
    related: tuple[Related, ...]


def fingerprint(text: str) -> str:
    """White space does not count, so neither do line endings and wrapping."""
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).hexdigest()[:12]


def own_files(project: Project) -> set[str]:
    """Those that audits and sync write into the project."""
    return {SHARED_FILE, project.config.sync.log}


def read_stored(project: Project) -> tuple[list[AuditFinding], set[SectionState]]:
    """A local finding takes the place of its shared copy, which may have words left out."""
    entries: list[AuditFinding | SectionState] = []
    local = os.path.join(project.repo.location.state_folder, LOCAL_FILE)
    if os.path.isfile(local):
        with open(local, "rb") as file:
            entries += _entries(local, file.read())
    entries += _entries(SHARED_FILE, project.repo.read_if_present(SHARED_FILE) or b"")
    findings: dict[tuple[str, str], AuditFinding] = {}
    sections = set()
    for entry in entries:
        if isinstance(entry, AuditFinding):
            findings.setdefault((entry.path, entry.quote), entry)
        else:
            sections.add(entry)
    return list(findings.values()), sections


def placed(project: Project, finding: AuditFinding) -> PlacedFinding | None:
    """None once its quote is gone. Lines that moved whole to another document, as in a split, take it along."""
    source = source_of(project, finding.path)
    if spans := occurrences(source, finding.quote):
        return _with_evidence(project, finding, source, spans)
    for other in project.documents(project.corpus):
        spans = occurrences(other, finding.quote)
        spans = [span for span in spans if fingerprint(lines_of(other, span)) == finding.lines]
        if spans and not project.is_history(other.path):
            return _with_evidence(project, finding._replace(path=other.path), other, spans)
    return None


def source_of(project: Project, path: str) -> Source:
    """Empty where the project has no such file."""
    if paths.join("", path) != path or paths.is_in_git_directory(path):
        return Source(path, "")
    if paths.is_markdown(path) and (document := project.library.get(path)):
        return document
    return Source(path, project.repo.text(path) or "")


def occurrences(source: Source, quote: str) -> list[Span]:
    """White space may differ."""
    words = quote.split()
    if not words or max(words, key=len) not in source.text:
        return []
    return whole_words(source, r"\s+".join(map(re.escape, words)))


def whole_words(source: Source, pattern: str) -> list[Span]:
    """So that `3.1` is gone once it reads `3.11`."""
    matches = re.finditer(rf"(?a:(?!(?<=\w)\w)){pattern}(?a:(?!(?<=\w)[.-]?\w))", source.text)
    return [source.span(*match.span()) for match in islice(matches, _MOST_OCCURRENCES)]


def lines_of(source: Source, span: Span) -> str:
    return source.text_of(range(span.line, span.end_line + 1))


def _with_evidence(project: Project, finding: AuditFinding, source: Source, spans: list[Span]) -> PlacedFinding:
    is_grounded, cure, related = True, "", []
    for path, quote in finding.evidence:
        exists = paths.join("", path) == path and project.repo.find(path) is not None
        if exists != (quote is not None):
            is_grounded = False
        if not quote:
            state = "exists" if exists else "does not exist"
            cure += f"{path} {state}. "
            continue
        cure += f'{path} says "{" ".join(quote.split())[:160]}". '
        if places := occurrences(source_of(project, path), quote):
            related.append(Related(path, places[0], "the evidence"))
        elif path not in project.repo.listing.sparse:  # what cannot be read here has not changed for that
            is_grounded = False
    message = finding.problem
    if finding.evidence:
        message += f" (see {', '.join(dict(finding.evidence))})"
    cure += "Correct the text, or suppress `audit` here if the auditor erred."
    return PlacedFinding(finding, source, spans, is_grounded, message, cure, tuple(related))


def _entries(name: str, data: bytes) -> Iterator[AuditFinding | SectionState]:
    """Both sides of an unresolved merge count: an entry that no longer fits the project has no effect."""
    for number, line in enumerate(decode(data).split("\n"), 1):
        if not line.strip() or line.startswith(("<<<<<<<", "|||||||", "=======", ">>>>>>>")):
            continue
        try:
            match fields := json.loads(line):
                case {"version": version}:
                    if version > VERSION:
                        raise DocCheckError(f"{name}: version {version} needs a newer doc-check")
                case {"path": str(path), "text": str(text), "code": str(code), "cites": list(cites)}:
                    yield SectionState(path, text, code, tuple(map(str, cites)))
                case {"path": str(), "quote": str(), "lines": str(), "problem": str(), "verdict": str()}:
                    evidence = []
                    for each in fields.pop("evidence"):
                        if not isinstance(each["path"], str) or not isinstance(each["quote"], str | None):
                            raise ValueError
                        evidence.append((each["path"], each["quote"]))
                    yield AuditFinding(**fields, evidence=evidence)
                case _:
                    raise ValueError
        except (ValueError, TypeError, KeyError, RecursionError):
            raise DocCheckError(f"{name}:{number}: this is no record of an audit; restore or delete the line") from None
