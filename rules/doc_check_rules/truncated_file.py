"""Text lies past the point where the agent stops reading.

Claude Code cuts `MEMORY.md` at 200 lines or 25,000 characters, counted without frontmatter and comments: an **error**.
Codex documents a limit of 32 KiB on its chain of `AGENTS.md` files, root first. `project_doc_max_bytes` in the
nearest `.codex/config.toml` changes that. Users can raise it in their own settings too, so it is a **warning**.

Example: entry 201 of a memory index, which no session ever sees.

Cure: keep the index to one short line per note, and move the detail into the notes.
"""

import tomllib
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run, paths
from doc_check.api.loading import FileRole

_CODEX_BYTES = 32 * 1024  # Codex's default for `project_doc_max_bytes`
_CODEX_FILES = ("AGENTS.override.md", "AGENTS.md")  # it reads the first that a folder has


def check(run: Run) -> Iterator[Finding]:
    for document in run.live_documents:
        if run.files.kind(document.path).role is FileRole.MEMORY_INDEX:
            run.examined += 1
            if cut := run.loading.memory_cut(document):
                message = f"Claude Code stops reading here, after {cut[1]}"
                yield run.finding(document, document.line_span(cut[0]), message, "Move the detail into separate notes.")
    checked = {document for document in run.live_documents if _may_instruct(run, document)}
    for folder in sorted({paths.parent(path) for path in run.files.all if path.endswith(_CODEX_FILES)}):
        if (file := _codex_file(run, folder)) and file in checked:
            run.examined += 1
            yield from _past_codex_limit(run, file, folder)


def _may_instruct(run: Run, document: Document) -> bool:
    """A file of any name may, when an AGENTS.md is a symlink to it."""
    kind = run.files.kind(document.path)
    is_page = kind.role is FileRole.OTHER and paths.name(document.path) in _CODEX_FILES
    return not (is_page or kind.role is FileRole.SKILL_PAGE or kind.is_template)


def _codex_file(run: Run, folder: str) -> Document | None:
    found = (paths.child(folder, name) for name in _CODEX_FILES)
    return next((run.files.document(path) for path in found if run.files.real(path)), None)


def _codex_limit(run: Run, folder: str) -> int:
    for each in paths.lineage(folder):
        try:
            settings = tomllib.loads(run.files.text(paths.child(each, ".codex/config.toml")) or "")
        except (tomllib.TOMLDecodeError, RecursionError):
            continue
        if isinstance(limit := settings.get("project_doc_max_bytes"), int):
            return limit
    return _CODEX_BYTES


def _past_codex_limit(run: Run, document: Document, folder: str) -> Iterator[Finding]:
    limit = _codex_limit(run, folder)
    bytes_above = sum(len(file.data) for each in paths.lineage(folder)[1:] if (file := _codex_file(run, each)))
    room = limit - bytes_above
    # A cut in a file above is reported there, and not again for each file below. A limit of 0 turns the files off.
    if limit and room >= 0 and document.data[room:].strip():
        total = f"{(bytes_above + len(document.data)) / 1024:.1f} KiB"
        size = f"this and the AGENTS.md files above it hold {total}" if bytes_above else f"this file holds {total}"
        yield run.finding(
            document,
            document.line_span(document.data.count(b"\n", 0, room) + 1),
            f"Codex stops reading here, after {limit / 1024:.4g} KiB; {size}",
            "Shorten the files, or raise `project_doc_max_bytes` in `.codex/config.toml`.",
            severity="warning",
        )


RULE = Rule("truncated-file", "error", __doc__, check, traits=["whole-file"])
