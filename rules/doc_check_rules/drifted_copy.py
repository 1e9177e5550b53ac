"""Twin files, kept for two agents, no longer say the same.

Twins are `CLAUDE.md` and `AGENTS.md` of one folder, or rules of one name, when most of their text is alike. The rule
reports a statement that differs between them, or that only one has. Statements that name an agent may differ.

Example: `Releases are cut from the stable branch.` in `CLAUDE.md`, and `the main branch` in `AGENTS.md`.

Cure: keep the text in one file, and have the other import it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from doc_check.api import Document, Finding, Related, Rule, Run, Span, paths, plural
from doc_check.api.loading import FileRole
from doc_check.api.prose import Statement, statements

SHARE_ALIKE = 0.7  # of the longer file's statements; files that share less were written apart
MOST_FINDINGS = 3  # for one pair; more are shown as one finding, with the other places beside it
_LONGEST_QUOTE = 120  # characters
_AGENT = r"(?i)claude|codex|gemini|copilot|cursor|windsurf|agents\.md|\.agents/"
_CURE = "Decide which is right, and state it in one place only."


def check(run: Run) -> Iterator[Finding]:
    twins = defaultdict(list)
    for document in run.corpus:
        if name := _twin_name(run, document.path):
            twins[name].append(document)
    for group in twins.values():
        first, *others = sorted(group, key=lambda document: not run.loading.is_read(document.path))
        for other in run.examine(others):
            if run.loading.is_read(other.path):
                continue  # one agent gets both, so neither is a copy for another
            findings = list(_differences(run, first, other))
            if len(findings) <= MOST_FINDINGS:
                yield from findings
                continue
            finding, *later = findings
            message = f"{finding.message}; the twins differ in {plural(len(later), 'more place')}"
            places = [Related(each.path, each.span, each.message) for each in later]
            yield finding._replace(message=message, related=(*finding.related, *places))


def _twin_name(run: Run, path: str) -> tuple[str, str] | None:
    """What twins share: `.claude/rules/db.md` and `.cursor/rules/db.mdc` are both the root's rule `db`."""
    kind = run.files.kind(path)
    home, _, hidden = f"/{paths.parent(path)}".partition("/.")
    # CLAUDE.local.md and AGENTS.override.md are there to differ.
    if kind.is_history or kind.is_template or path.endswith((".local.md", ".override.md")):
        return None
    if kind.role is FileRole.INSTRUCTIONS:
        return home, ""
    if kind.role is FileRole.RULE:
        return home, "/".join([*hidden.split("/")[2:], paths.bare_name(path)])
    return None


def _differences(run: Run, first: Document, other: Document) -> Iterator[Finding]:
    first_words = {statement.words for statement in statements(first)}
    other_words = {statement.words for statement in statements(other)}
    if len(first_words & other_words) < SHARE_ALIKE * max(len(first_words), len(other_words)):
        return
    only_in_first = _left_over(first, other_words)
    for place, statement in _left_over(other, first_words).items():
        counterpart = only_in_first.pop(place, None)
        if not counterpart:
            yield run.finding(other, other.span(*statement[:2]), f"its twin `{first.path}` lacks this", _CURE)
            continue
        twin = Related(first.path, first.span(*counterpart[:2]), "the other copy")
        said = " ".join(first.text[counterpart.start : counterpart.end].split())[:_LONGEST_QUOTE]
        message = f'in its place, `{first.path}:{twin.span.line}` has "{said}"'
        yield run.finding(other, _differing_part(other, statement, counterpart), message, _CURE, related=[twin])
    for statement in only_in_first.values():
        yield run.finding(first, first.span(*statement[:2]), f"its twin `{other.path}` lacks this", _CURE)


def _left_over(document: Document, in_twin: set[str]) -> dict[tuple[str, int], Statement]:
    """The statements that the twin lacks, each by the last shared one and its distance from that."""
    found = {}
    shared, distance = "", 0
    for statement in statements(document):
        if statement.words in in_twin:
            shared, distance = statement.words, 0
        elif not re.search(_AGENT, document.text[statement.start : statement.end]):
            distance += 1
            found[shared, distance] = statement
    return found


def _differing_part(document: Document, statement: Statement, other: Statement) -> Span:
    """From the first word that the other lacks to the last, or else all of it."""
    shared = set(other.words.split())
    words = re.compile(r"\w+").finditer(document.text, statement.start, statement.end)
    own = [word for word in words if word[0].lower() not in shared]
    if own:
        return document.span(own[0].start(), own[-1].end())
    return document.span(statement.start, statement.end)


RULE = Rule("drifted-copy", "warning", __doc__, check, traits=["claim"])
