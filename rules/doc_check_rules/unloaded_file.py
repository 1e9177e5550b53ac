"""An agent skips an instruction file, a rule, a skill or a subagent, and says nothing.

Claude Code reads `AGENTS.md` only where there is no `CLAUDE.md`, rules only from `.md` files, and skills only at
`.claude/skills/NAME/SKILL.md`. It drops a subagent with no `name` or `description`. Cursor reads only `.mdc` rules.
Empty files and dead symlinks to such folders are named too. A file that the agent is sent to is left alone, and so is
an `AGENTS.md` that repeats what loads, points to `CLAUDE.md`, or is all one tool's block.

Example: an `AGENTS.md` with rules of its own, beside a `CLAUDE.md` that does not import it.

Cure: as the message says. `--fix` writes a missing one-line `CLAUDE.md`.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Edit, Finding, Related, Rule, Run, Source, Span, paths
from doc_check.api.loading import FileRole

_POINTER_LINES = 12  # room for a title, a link and a word of explanation
_SHARE_OF_A_COPY = 0.8  # copies differ in a title and a few lines about their own agent
_NAMED_AS_AN_ENTRY = r"/(?i:skill\.md)\Z|\.claude/agents/(?!.*(?:index|template|guide|shared|common))[a-z][^/]*\Z"
_TOOL_BLOCK = r"(?i)<!--[^>]{0,60}\b(?:start|begin)\b(?:(?!<!--)[\s\S])*+<!--[^>]{0,60}\bend\b[^>]{0,60}-->"


def check(run: Run) -> Iterator[Finding]:
    documents = {}
    guides = []
    for document in run.examine(run.documents):
        kind = run.files.kind(document.path)
        if not kind.is_current:
            continue
        documents[document.path] = document
        if kind.role not in (FileRole.INSTRUCTIONS, FileRole.RULE):
            continue
        is_read = run.loading.is_read(document.path)
        if not run.loading.tokens(document) and not document.text.strip():
            yield run.finding(document, document.line_span(1), "this file is empty", "Write it, or delete it.")
        elif not is_read and (right := _right_name(run, document.path, kind.agent)):
            message = f"the agent skips this file, and would read it as `{right}`"
            yield run.finding(document, document.line_span(1), message, "Rename it.")
        elif not is_read and paths.name(document.path) == "AGENTS.md":
            guides.append(document)
    yield from _shadowed(run, guides)
    yield from _unlisted(run, documents)
    for link, target in run.loading.dead_links().items():
        if run.files.kind(f"{link}/CLAUDE.md").is_current:
            message = f"this is a symlink to `{target}`, which does not exist, so the agent gets nothing through it"
            yield run.finding(Source(link, ""), None, message, "Point it at the folder's new place, or delete it.")


def _right_name(run: Run, path: str, agent: str) -> str | None:
    folder, name = paths.parent(path), paths.name(path)
    if agent == "cursor" and name.endswith(".md") and name.lower() != "readme.md":
        right = f"{path}c"
    elif name.lower() == "claude.md" and paths.name(folder) in ("", ".claude"):
        right = paths.child(folder, "CLAUDE.md")
    elif name == "CLAUDE.local.md" and paths.name(folder) == ".claude":
        right = paths.child(paths.parent(folder), name)
    elif agent == "claude" and not name.endswith(".md"):
        right = f"{path.rpartition('.')[0]}.md"
    else:
        return None
    if run.files.real(right) or (agent == "cursor" and run.loading.is_pointed_to(path)):
        return None
    return right


def _shadowed(run: Run, guides: list[Document]) -> Iterator[Finding]:
    loaded: set[str] = set()
    for guide in guides:
        folder, shadow = run.loading.shadowing(guide.path)
        if not shadow or run.loading.is_sent_to(guide.path) or _is_for_others(run, guide, folder):
            continue
        if not loaded:
            for document in run.loading.ever():
                loaded |= _lines(document)
        if len(_lines(guide) & loaded) >= len(_lines(guide)) * _SHARE_OF_A_COPY:
            continue
        beside, line = paths.child(folder, "CLAUDE.md"), f"@{paths.relative(guide.path, folder)}"
        edits = []
        if not run.files.is_taken(beside):
            edits.append(Edit(beside, None, f"{line}\n"))
        message = f"Claude Code skips this file because `{shadow}` exists; write `{line}` in `{beside}`"
        yield run.finding(guide, guide.line_span(1), message, "Import it, so that every agent reads it.", edits=edits)


def _is_for_others(run: Run, guide: Document, folder: str) -> bool:
    # In a tree of documents, an AGENTS.md is a page about agents or another program's prompt.
    if ("/" in folder or folder in ("doc", "docs")) and not run.files.has_code(folder):
        return True
    if re.fullmatch(_TOOL_BLOCK, guide.text.strip()):  # a tool that writes its own block there chooses its readers
        return True
    if "CLAUDE.md" not in guide.text:
        return False
    return len(_lines(guide)) <= _POINTER_LINES or run.loading.is_sent_to(paths.child(folder, "CLAUDE.md"))


def _lines(document: Document) -> set[str]:
    """The letters of each line, without the agents' names, in which copies differ."""
    return set(re.sub(r"claude(?: code)?|codex|agents|[^\w\n]+", "", document.text.lower()).split())


def _unlisted(run: Run, checked: dict[str, Document]) -> Iterator[Finding]:
    entries = run.loading.entries()
    subagents = []
    for entry in entries:
        if entry.kind == "subagent" and not entry.obstacle:
            subagents.append(entry.path)
    for entry in entries:
        document = entry.obstacle and checked.get(run.files.real(entry.path) or "")
        if not document or paths.name(entry.path).lower() == "readme.md":
            continue
        top = document.line_span(1)
        is_misplaced = entry.obstacle == "misplaced" and not run.files.real(entry.other)
        if entry.obstacle == "twin":
            related = Related(entry.other, Span(1, 1, 1, 1), "the other subagent of that name")
            yield run.finding(document, top, entry.reason, "Rename one, or delete it.", related=[related])
        elif entry.obstacle == "incomplete" and _is_meant_to_be_listed(run, document, entry.path, subagents):
            cure = "Start it with frontmatter that has a `name` and a `description`, in quotes if it spans lines."
            yield run.finding(document, top, f"Claude Code drops this subagent, because {entry.reason}", cure)
        elif is_misplaced and _is_meant_to_be_listed(run, document, entry.path, subagents):
            yield run.finding(document, top, f"{entry.reason}; move this to `{entry.other}`", "Move it.")


def _is_meant_to_be_listed(run: Run, document: Document, path: str, subagents: list[str]) -> bool:
    """A page that is read by its path may lie among the skills and subagents."""
    front = run.loading.frontmatter(document)
    if front and re.search(r"(?m)^(?:name|description|tools|model):", front.text):
        return "/agents/" in path or not run.loading.is_sent_to(document.path)
    if not re.search(_NAMED_AS_AN_ENTRY, path) or run.loading.is_pointed_to(document.path):
        return False
    texts = [run.files.text(subagent) or "" for subagent in subagents]
    return paths.name(path) not in "\n".join(texts)


RULE = Rule("unloaded-file", "warning", __doc__, check)
