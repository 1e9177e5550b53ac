"""Claude Code skips an instruction file, a skill or a subagent, and says nothing.

It reads `AGENTS.md` only where there is no `CLAUDE.md`, rules only from `.md` files, and `CLAUDE.md` only under that
exact name. It finds a skill only at `.claude/skills/NAME/SKILL.md`. It drops a subagent whose frontmatter is broken or
lacks a `name` or a `description`, and one of two that share a name. An empty instruction file is named too.

An `AGENTS.md` is left alone when it repeats what loads anyway, when it only points at `CLAUDE.md`, or when a loaded
file sends the agent to it or to each folder's own. So is a page among the subagents that is not meant as one,
such as a README.

Example: an `AGENTS.md` with rules of its own, beside a `CLAUDE.md` that does not import it.

Cure: add `@AGENTS.md` to the `CLAUDE.md` beside it, or move or mend the file as the message says.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Finding, Related, Rule, Run, Span, paths
from doc_check.api.loading import FileRole, ListEntry

_POINTER_LINES = 12  # room for a title, a link and a word of explanation
_SHARE_OF_A_COPY = 0.8  # copies differ in a title and a few lines about their own agent
_NO_SUBAGENT = re.compile(r"(?i:readme|index|template|guide|shared|common)|^_|^[^a-z]*\.md")


def check(run: Run) -> Iterator[Finding]:
    documents = [document for document in run.live_documents if not run.files.kind(document.path).is_template]
    for document in run.examine(documents):
        if fault := _empty(run, document) or _skipped(run, document):
            yield run.finding(document, document.line_span(1), *fault)
    checked = {document.path: document for document in documents if _may_be_entry(run, document)}
    for entry in run.loading.entries() if checked else ():
        if entry.obstacle and (unlisted := checked.get(run.files.real(entry.path) or "")):
            yield from _unlisted(run, unlisted, entry)


def _empty(run: Run, document: Document) -> tuple[str, str] | None:
    if document.text.strip() or run.files.kind(document.path).role not in (FileRole.INSTRUCTIONS, FileRole.RULE):
        return None
    return "this file is empty, so it gives the agent no instructions", "Write them, or delete the file."


def _skipped(run: Run, document: Document) -> tuple[str, str] | None:
    path, name, kind = document.path, paths.name(document.path), run.files.kind(document.path)
    if run.loading.is_read(path):
        return None
    if kind.role is FileRole.INSTRUCTIONS and name == "AGENTS.md":
        return _shadowed(run, document)
    if kind.role is FileRole.RULE and kind.agent == "claude" and not path.endswith(".md"):
        return (
            f"Claude Code reads only `.md` files as rules; rename this to `{name.rpartition('.')[0]}.md`",
            "Rename it.",
        )
    folder = paths.parent(path)
    is_read_there = not folder or paths.name(folder) == ".claude"
    if name.lower() == "claude.md" and is_read_there and not run.files.real(paths.child(folder, "CLAUDE.md")):
        return "where letter case counts, Claude Code reads only `CLAUDE.md`", "Rename it."
    if name == "CLAUDE.local.md" and paths.name(folder) == ".claude":
        return "Claude Code reads `CLAUDE.local.md` only beside `.claude`, not inside it", "Move it up one folder."
    return None


def _shadowed(run: Run, document: Document) -> tuple[str, str] | None:
    folder, shadow = run.loading.shadowing(document.path)
    lines = _lines(document)
    if not shadow or (len(lines) <= _POINTER_LINES and "CLAUDE.md" in document.text):
        return None
    # Deep in a tree of documents, it is a page about agents or another program's prompt.
    if "/" in folder and all(paths.is_markdown(path) for path in run.files.all if paths.is_within(path, folder)):
        return None
    loaded = set().union(*map(_lines, run.loading.ever()))
    if len(lines & loaded) >= len(lines) * _SHARE_OF_A_COPY or run.loading.is_sent_to(document.path):
        return None
    beside = paths.child(folder, "CLAUDE.md")
    action = "add" if run.files.real(beside) else "write"
    advice = f"{action} `@{paths.relative(document.path, folder)}` in `{beside}`"
    if drifts := run.facts.drifts([document], among=[*run.loading.ever(), document]):
        places = f"{drifts[0].later.address} and {drifts[0].earlier.address}"
        advice = f"{places} disagree, so settle that first, then {advice}"
    return (
        f"Claude Code skips this file because `{shadow}` exists; {advice}",
        "Import it, so that every agent reads it.",
    )


def _lines(document: Document) -> set[str]:
    """The letters of each line, without the agents' names, in which copies differ."""
    text = re.sub(r"claude(?: code)?|codex|agents|[^\w\n]", "", document.text.lower())
    return set(text.split())


def _may_be_entry(run: Run, document: Document) -> bool:
    is_subagent = run.files.kind(document.path).role is FileRole.SUBAGENT
    return is_subagent or paths.name(document.path).lower() == "skill.md" or "skills/" in document.path


def _unlisted(run: Run, document: Document, entry: ListEntry) -> Iterator[Finding]:
    top = document.line_span(1)
    if entry.obstacle == "twin":
        related = Related(entry.other, Span(1, 1, 1, 1), "the other subagent of that name")
        yield run.finding(document, top, entry.reason, "Rename one, or delete it.", related=[related])
    elif entry.obstacle == "incomplete" and _is_meant_as_subagent(run, document, entry):
        cure = "Start it with frontmatter that has a `name` and a `description`, in quotes if it spans lines."
        yield run.finding(document, top, f"Claude Code drops this subagent, because {entry.reason}", cure)
    elif entry.obstacle == "misplaced" and _is_meant_as_skill(run, document, entry):
        yield run.finding(document, top, f"{entry.reason}; move this to `{entry.other}`", "Move it.")


def _is_meant_as_subagent(run: Run, document: Document, entry: ListEntry) -> bool:
    """A page that the subagents share may lie among them."""
    front = run.loading.frontmatter(document)
    if front and re.search(r"^(?:name|description|tools|model):", front.text, re.M):
        return paths.name(entry.path).lower() != "readme.md"
    if _NO_SUBAGENT.search(paths.name(entry.path)) or run.loading.is_read(document.path):
        return False
    is_at_top = paths.parent(entry.path) == paths.child(entry.owner, ".claude/agents")
    return (is_at_top or "You are " in document.text) and not _is_read_by_path(run, document)


def _is_meant_as_skill(run: Run, document: Document, entry: ListEntry) -> bool:
    if run.files.real(entry.other) or entry.name.lower() == "readme" or _is_read_by_path(run, document):
        return False
    front = run.loading.frontmatter(document)
    return paths.name(entry.path).lower() == "skill.md" or bool(front and front.field("description"))


def _is_read_by_path(run: Run, document: Document) -> bool:
    """Whether a file that loads sends the agent to it, or another subagent names it."""
    if run.loading.is_sent_to(document.path):
        return True
    name = paths.name(document.path)
    subagents = (each.path for each in run.loading.entries() if each.kind == "subagent" and not each.obstacle)
    return name.lower() != "skill.md" and any(name in (run.files.text(path) or "") for path in subagents)


RULE = Rule("unloaded-file", "warning", __doc__, check)
