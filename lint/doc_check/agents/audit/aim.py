"""The code that a section cites, and how it has changed since the section was written."""

import re
from collections import defaultdict
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from doc_check.agents.audit.record import AuditSection
from doc_check.agents.sync.change import differences
from doc_check.claims.judge import judge_of
from doc_check.claims.model import Kind
from doc_check.claims.snapshot import MissingHistoryError, Snapshot
from doc_check.core import paths
from doc_check.core.text import plural
from doc_check.engine.registry import installed_rules
from doc_check.history.wording import Line
from doc_check.project.audit_file import fingerprint, own_files
from doc_check.project.project import Project

_HUNK_LINES = 8  # shown on each side
_BODY_LINES = 25  # a change so near below a cited name is taken to be in its body


class CodeChange(NamedTuple):
    size: int  # lines removed and added
    text: str
    lost: set[str]  # the words that it took out
    near: set[str]  # those above it, and at the start of what it added


def cited_code(project: Project, sections: list[AuditSection]) -> dict[AuditSection, dict[str, list[CodeChange]]]:
    """The changes to each cited path, since the section's oldest claim on it."""
    now, history = judge_of(project).now, project.repo.history
    citations = _citations(project, sections)
    all_lines = []
    for lines in citations.values():
        all_lines += lines
    dates = history.dates(all_lines)
    changes: dict[AuditSection, dict[str, list[CodeChange]]] = {section: {} for section in sections}
    by_commit = defaultdict(list)  # so that git seldom runs
    for (section, path), lines in citations.items():
        changes[section][path] = []
        if now.head:
            commits = [dates[line].first_written or now.head for line in lines]
            by_commit[min(commits, key=history.time)].append((section, path))
    compare = cache(_compare)  # many commits have the same version of a file
    for commit, cited in by_commit.items():
        then = now.at(commit)
        with suppress(MissingHistoryError):
            then.fetch(path for _, path in cited)
            for section, path in cited:
                changes[section][path] = compare(path, _text(then, path), _text(now, path))
    return changes


def code_fingerprint(project: Project, cites: tuple[str, ...]) -> str:
    now = judge_of(project).now
    marks = []
    for path in cites:
        marks.append(now.once(("audited code", path), partial(_fingerprint, now, path)))
    return fingerprint(" ".join(marks))


def words_of(lines: list[str]) -> set[str]:
    return set(re.findall(r"\w\w+", "\n".join(lines)))


def _citations(project: Project, sections: list[AuditSection]) -> dict[tuple[AuditSection, str], list[Line]]:
    """The lines of a section that cite a file or folder, by every installed rule, whether it is on or not."""
    judge, repo = judge_of(project), project.repo
    # Each document is audited by itself. What git ignores or filters is private, or differs between clones.
    code = {path for path in repo.files | repo.folders if not paths.is_markdown(path)}
    code -= {""} | repo.filtered(repo.files) | repo.listing.foreign | own_files(project)
    section_at = {}
    for section in sections:
        for line in section.lines:
            section_at[section.document, line] = section
    citations = defaultdict(list)
    kinds: list[Kind] = []
    for rule in installed_rules().values():
        kinds += rule.kinds
    documents = dict.fromkeys(section.document for section in sections)
    for kind in dict.fromkeys(kinds):
        claims = {}
        for document in documents:
            for claim in judge.claims(kind, document):
                if asked := section_at.get((document, document.line_at(claim.start))):
                    claims[claim] = asked
        kind.prepare(list(claims), judge.now)
        for claim, section in claims.items():
            with suppress(MissingHistoryError):
                for path in code.intersection(kind.cites(claim, judge.now)):
                    citations[section, path].append(Line.around(section.document, claim.start, claim.end))
    return citations


def _fingerprint(now: Snapshot, path: str) -> str:
    if paths.join("", path) != path:  # the record may have been edited
        return ""
    return fingerprint(_text(now, path))


def _text(snapshot: Snapshot, path: str) -> str:
    """Of a folder, the names in it."""
    if snapshot.is_folder(path):
        return "\n".join(snapshot.once("audited folders", partial(_listings, snapshot))[path])
    return snapshot.text(path) or ""


def _listings(snapshot: Snapshot) -> dict[str, list[str]]:
    listings = defaultdict(list)
    for path in sorted(paths.lineages(set(snapshot.files) - own_files(snapshot.project))):
        listings[paths.parent(path)].append(paths.name(path))
    return listings


def _compare(path: str, old_text: str, new_text: str) -> list[CodeChange]:
    if old_text == new_text or "\0" in old_text + new_text:
        return []
    old, new = old_text.split("\n"), new_text.split("\n")
    changes = []
    for removed, added in differences(old, new):
        before, after = old[removed.start : removed.stop], new[added.start : added.stop]
        above = new[max(0, added.start - _BODY_LINES) : added.start]
        shown = [f"@@ {path}:{added.start + 1}"]
        for sign, lines in (" ", above[-1:]), ("-", before), ("+", after):
            for line in lines[:_HUNK_LINES]:
                if line.strip():
                    shown.append(sign + line[:160])
            if lines[_HUNK_LINES:]:
                shown.append(f"{sign}... and {plural(len(lines) - _HUNK_LINES, 'more line')}")
        lost = words_of(before) - words_of(after)
        near = words_of(above + after[:_BODY_LINES])
        changes.append(CodeChange(len(before) + len(after), "\n".join(shown), lost, near))
    return changes
