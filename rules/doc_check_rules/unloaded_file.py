"""Claude Code skips an instruction file.

It reads `AGENTS.md` only where there is no `CLAUDE.md`, rules only from `.md` files, a skill only from a `SKILL.md` in
the skill's own folder, and `CLAUDE.md` only under that exact name. An `AGENTS.md` that repeats what loads anyway, or
that only points at `CLAUDE.md`, is left alone.

Example: an `AGENTS.md` with rules of its own, beside a `CLAUDE.md` that does not import it.

Cure: add `@AGENTS.md` to the `CLAUDE.md` beside it, or rename the file as the message says.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run
from doc_check.api._builtin import AGENTS_FILES, conventions, paths, rule_owner, title_key

_LOOSE_SKILL = re.compile(r"(?:^|/)\.claude/skills/([^/]+)\.md$")
_POINTER_LINES = 12
_SHARE_OF_A_COPY = 0.8


def check(run: Run) -> Iterator[Finding]:
    everything = run.project.loader.everything
    for document in run.examine(run.live_documents):
        if (
            document.path not in everything.seen
            and document.text.strip()
            and not conventions.is_template(document.path)
        ):
            fault = _shadowed(run, document) if document.path.endswith(AGENTS_FILES) else _misnamed(run, document)
            if fault:
                yield run.finding(document, document.line_span(1), *fault)


def _shadowed(run: Run, document: Document) -> tuple[str, str] | None:
    loader, folder = run.project.loader, paths.parent(document.path).removesuffix(".claude").rstrip("/")
    shadow = loader.shadowing_file(paths.lineage(folder))
    if not shadow or paths.name(document.path) != "AGENTS.md":
        return None
    lines = _lines(document)
    if len(lines) <= _POINTER_LINES and "CLAUDE.md" in document.text:
        return None
    loaded = {line for file in loader.everything.files for line in _lines(file.document)}
    if len(lines & loaded) >= len(lines) * _SHARE_OF_A_COPY:
        return None
    beside = paths.child(folder, "CLAUDE.md")
    action = "add" if run.project.repo.is_file(beside) else "write"
    advice = f"{action} `@{paths.relative(document.path, folder)}` in `{beside}`"
    return (
        f"Claude Code skips this file because `{shadow}` exists; {advice}",
        "Import it, so that every agent reads it.",
    )


def _lines(document: Document) -> set[str]:
    """The lines' words, without the agents' names, in which copies differ."""
    keys = (title_key(re.sub(r"(?i)claude(?: code)?|codex|agents", "", line)) for line in document.lines)
    return {key for key in keys if key}


def _misnamed(run: Run, document: Document) -> tuple[str, str] | None:
    path, name, repo = document.path, paths.name(document.path), run.project.repo
    if rule_owner(path) is not None and not path.endswith(".md"):
        right = f"{name.rpartition('.')[0]}.md"
        return f"Claude Code reads only `.md` files as rules; rename this to `{right}`", "Rename it."
    if (skill := _LOOSE_SKILL.search(path)) and document.frontmatter and document.frontmatter.field("description"):
        right = f"{skill[1]}/SKILL.md"
        if skill[1].upper() != "README" and not repo.is_file(paths.child(paths.parent(path), right)):
            return f"Claude Code finds a skill only in a folder of its own; move this to `{right}`", "Move it."
    if path in ("claude.md", "Claude.md", "CLAUDE.MD") and not repo.is_file("CLAUDE.md"):
        return "where letter case counts, Claude Code reads only `CLAUDE.md`", "Rename it."
    if f"/{path}".endswith("/.claude/CLAUDE.local.md"):
        return "Claude Code reads `CLAUDE.local.md` only beside `.claude`, not inside it", "Move it up one folder."
    return None


RULE = Rule("unloaded-file", "warning", __doc__, check)
