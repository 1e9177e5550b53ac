"""The proof. It compares the project before and after, and knows nothing of how the split was planned or written."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.findings import FILE_START, Finding
from doc_check.engine.check import check
from doc_check.engine.selection import Selection
from doc_check.loading.loader import Context
from doc_check.loading.scope import rule_owner, scope_of
from doc_check.loading.visible import visible_lines
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.refs.model import Reference
from doc_check.refs.resolve.sections import cited_blocks

# What a split may change within a line. Where each of these leads is compared separately.
_TARGETS = re.compile(
    r"""(?<=\]\()(?:<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))*) | (?<=\]:)\s*(?:<[^<>\n]*>|\S+)
      | \b(?:src|href)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+) | @(?:\\\ |[^\s\]])+
      | (?<![\w./%@+-])[\w./%@+-]+\.(?:md|mdc|markdown)(?![a-z])(?:\#[\w%-]+)?""",
    re.X | re.I,
)
_ABOUT_SIZE = ("line-limit", "context-budget")  # the report gives sizes before and after


class Claim(NamedTuple):
    """What the user is told that the split does."""

    source: str
    folder: str  # where an agent starts that loads it
    written: Collection[str]  # the files that change, generated ones aside
    unloaded: Collection[int]  # the source's lines that stop loading as they did
    at_risk: Collection[tuple[str, int]]  # the citations that are listed as left alone


class Problem(NamedTuple):
    text: str
    path: str = ""
    line: int = 0  # the one in `path` that causes it
    latent_rule: str = ""  # the rule, if it warns of paths that were just as dead before the split


def verify(before: Project, after: Project, claim: Claim) -> list[Problem]:
    problems = [*_lost_text(before, after, claim), *_changed_loading(before, after, claim)]
    return problems or [*_changed_links(before, after, claim), *_new_findings(before, after, claim)]


def _wording(line: str) -> str:
    return _TARGETS.sub("", line).rstrip()


def _documents(project: Project, files: Iterable[str]) -> list[Document]:
    return [project.library.open(path) for path in files if paths.is_markdown(path) and project.repo.is_file(path)]


def _lost_text(before: Project, after: Project, claim: Claim) -> Iterator[Problem]:
    def lines(project: Project) -> Counter[str]:
        texts = (project.repo.text(path) or "" for path in claim.written)
        return Counter(_wording(line) for text in texts for line in text.split("\n") if line.strip())

    def blocks(project: Project) -> Counter[tuple[str, int, str]]:
        """A line can survive and yet mean something else: outside its fence or its table, or swallowed by one."""
        found = (block for document in _documents(project, claim.written) for block in document.blocks)
        leaves = (block for block in found if block.text and block.kind not in ("row", "cell"))
        return Counter((block.kind, len(list(block.ancestors())), _wording(block.text)) for block in leaves)

    lost = lines(before) - lines(after)
    yield from (Problem(f"this line would be lost: {line}") for line in lost)
    for kind, _, text in () if lost else blocks(before) - blocks(after):
        yield Problem(f"this {kind} would not stay as it is: {text.strip().splitlines()[0] if text.strip() else ''}")


def _changed_loading(before: Project, after: Project, claim: Claim) -> Iterator[Problem]:
    def instructions(context: Context) -> Counter[tuple[object, str]]:
        found: Counter[tuple[object, str]] = Counter()
        for file in context.files:
            is_rule = rule_owner(file.path) is not None and file.moment != "launch"
            scope = scope_of(file.document)
            when = file.moment, tuple(glob.text for glob in scope.globs if is_rule and scope.is_limited)
            found.update((when, _wording(text)) for _, text in visible_lines(file.document) if text.strip())
        return found

    source = before.library.open(claim.source)
    excused = Counter(_wording(text) for line, text in visible_lines(source) if line in claim.unloaded)
    sessions = [(project.loader.everything, project.loader.context(claim.folder)) for project in (before, after)]
    for old, new in zip(*sessions, strict=True):
        missing = Counter[str]()
        for (_, text), count in (instructions(old) - instructions(new)).items():
            missing[text] += count
        # A link definition follows its link, wherever that goes.
        lost = (text for text in missing - excused if not (excused and re.match(r" *\[[^\]]+\]:", text)))
        yield from (Problem(f"this line would stop loading: {text}") for text in lost)
        old_files, new_files = ({file.document.path for file in context.files} for context in (old, new))
        extra = (path for path in new_files - old_files if before.repo.is_file(path))
        yield from (Problem(f"{path} would start loading") for path in sorted(extra))


def _changed_links(before: Project, after: Project, claim: Claim) -> Iterator[Problem]:
    def destinations(project: Project) -> Counter[tuple[str, str]]:
        found: Counter[tuple[str, str]] = Counter()
        for document in _documents(project, claim.written):
            found.update(("label", each.label) for block in document.blocks for each in block.inlines if each.label)
            for link in project.references.of(document):
                if link.kind in ("link", "image"):
                    target = posixpath.join(paths.parent(document.path), link.path) if link.path else document.path
                    target = posixpath.normpath(target).lstrip("/")
                    found[place(project, project.repo.real(target) or target, link)] += 1
        return found

    def place(project: Project, path: str, link: Reference) -> tuple[str, str]:
        """A heading is the same place in whichever of the written files it stands."""
        anchor = link.fragment.text if link.fragment else ""
        document = project.library.get(path) if anchor and path in claim.written else None
        blocks = cited_blocks(document, link, project.resolver.uses_mkdocs) if document else []
        return ("the section", _wording(blocks[0].text)) if blocks else (path, anchor)

    for path, part in destinations(before) - destinations(after):
        yield Problem(f"a link would no longer lead to {path} {part}".rstrip())


def _new_findings(before: Project, after: Project, claim: Claim) -> Iterator[Problem]:
    """A finding that only moves to another file is not new."""
    files = {*after.corpus, *filter(paths.is_markdown, claim.written)}
    old, new = (
        check(project, Selection(["", *sorted(filter(project.repo.is_file, files))])).findings
        for project in (before, after)
    )
    known = Counter(_identity(finding, claim) for finding in old)
    listed = {_wording((before.repo.text(path) or "").split("\n")[line - 1]) for path, line in claim.at_risk}
    references = before.references.of(before.library.open(claim.source))
    dead = {each.written for each in references if before.resolver.readings(each) and not before.resolver.targets(each)}
    for finding in new:
        is_listed = finding.rule in ("broken-section", "broken-line") and _wording(finding.source_line) in listed
        if known[_identity(finding, claim)] > 0:
            # A repeated heading or link definition repeats its finding; a finding about a whole file counts once.
            known[_identity(finding, claim)] -= finding.span == FILE_START
        elif not is_listed and finding.rule not in _ABOUT_SIZE:
            yield _as_problem(finding, new, dead)


def _identity(finding: Finding, claim: Claim) -> tuple[str, ...]:
    place = "" if finding.path in claim.written else finding.path
    if finding.path.endswith(".toml"):
        return place, finding.rule, finding.message
    if finding.span == FILE_START or finding.rule == "stale-summary":
        return place, finding.rule, finding.severity
    # Of a path, only the last name survives a move.
    return place, finding.rule, finding.severity, _wording(finding.source_line), paths.name(finding.subject.rstrip("/"))


def _as_problem(finding: Finding, all_findings: list[Finding], dead_before: set[str]) -> Problem:
    text = f"{finding.path}:{finding.span.line} would get {finding.rule}: {finding.message}"
    cause = finding
    if finding.rule == "obsolete-document":  # it sums up the dead references in its file
        causes = (each for each in all_findings if (each.path, each.rule) == (finding.path, "broken-reference"))
        cause = next(causes, finding)
    is_latent = finding.severity == "warning" and cause.rule == "broken-reference"
    is_latent = is_latent and (cause is not finding or finding.subject in dead_before)
    return Problem(text, finding.path, 0 if cause.span == FILE_START else cause.span.line, finding.rule * is_latent)
