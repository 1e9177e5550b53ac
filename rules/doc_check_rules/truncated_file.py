"""Text lies past the point where the agent stops reading.

Claude Code cuts `MEMORY.md` at 200 lines or 25,000 characters, counted without frontmatter and comments: an **error**.
Codex cuts its chain of `AGENTS.md` files at 32 KiB, root first: a **warning**, since users can raise that.
`project_doc_max_bytes` in `.codex/config.toml` raises it too, but only where the project is marked as trusted.

Example: entry 201 of a memory index, which no session ever sees.

Cure: keep the file short, and move the detail into notes.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run, paths
from doc_check.api.loading import FileRole

_CODEX_CURE = "Shorten the files. `project_doc_max_bytes` in `.codex/config.toml` helps only in a trusted project."


def check(run: Run) -> Iterator[Finding]:
    for document in run.live_documents:
        if run.files.kind(document.path).role is not FileRole.MEMORY_INDEX:
            continue
        run.examined += 1
        cut = run.loading.memory_cut(document)
        if cut:
            message = f"Claude Code stops reading here, after {cut[1]}"
            yield run.finding(document, document.line_span(cut[0]), message, "Move the detail into separate notes.")


def check_codex(run: Run) -> Iterator[Finding]:
    """A cut in a file above is reported there, and not again for each file below, which does not load at all."""
    codex = run.loading.agents.codex
    for file in run.examine(codex.everything.files):
        kind = run.files.kind(file.document.path)
        # Nobody starts Codex in a skill's folder, or in Claude Code's.
        is_elsewhere = kind.role is FileRole.SKILL_PAGE or ".claude" in file.path.split("/")
        if file.cut is None or is_elsewhere or not kind.is_current:
            continue
        limit = codex.limit(paths.parent(file.path))
        total = limit - file.cut + len(file.document.data)
        message = f"Codex stops reading here, after {limit / 1024:.4g} of the {total / 1024:.1f} KiB from the root down"
        span = file.document.line_span(len(codex.lines(file)))
        yield run.finding(file.document, span, message, _CODEX_CURE, severity="warning")


RULE = Rule("truncated-file", "error", __doc__, check, traits=["whole-file", "one-document"], check_project=check_codex)
