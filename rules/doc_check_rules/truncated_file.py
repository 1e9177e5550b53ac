"""Text lies past the point where the agent stops reading.

Claude Code cuts `MEMORY.md` at 200 lines or 25,000 characters, counted without frontmatter and comments: an **error**.
Codex documents a limit of 32 KiB on its chain of `AGENTS.md` files, root first. Users can raise that, so it is a
**warning**.

Example: entry 201 of a memory index, which no session ever sees.

Cure: keep the index to one short line per note, and move the detail into the notes.
"""

from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run
from doc_check.api._builtin import paths, visible_lines

_MEMORY_LINES = 200
_MEMORY_CHARACTERS = 25_000
_CODEX_BYTES = 32 * 1024
_CODEX_FILES = ("AGENTS.override.md", "AGENTS.md")  # it reads the first that a folder has


def check(run: Run) -> Iterator[Finding]:
    for document in run.documents:
        if paths.name(document.path) == "MEMORY.md":
            run.examined += 1
            yield from _memory(run, document)
    checked = set(run.documents)
    folders = {paths.parent(path) for name in _CODEX_FILES for path in run.project.repo.ending_with(name)}
    for folder in sorted(folders):
        chain = [file for each in paths.lineage(folder) if (file := _codex_file(run, each))]
        if chain and chain[0] in checked:
            run.examined += 1
            yield from _codex(run, chain[0], sum(len(above.data) for above in chain[1:]))


def _memory(run: Run, document: Document) -> Iterator[Finding]:
    lines = visible_lines(document)
    filled = [index for index, (_, text) in enumerate(lines) if text.strip()]
    characters = -1
    for count, (line, text) in enumerate(lines[filled[0] : filled[-1] + 1] if filled else [], 1):
        characters += len(text.encode("utf-16-le")) // 2 + 1
        if count > _MEMORY_LINES or characters > _MEMORY_CHARACTERS:
            limit = f"{_MEMORY_LINES} lines" if count > _MEMORY_LINES else f"{_MEMORY_CHARACTERS:,} characters"
            message = f"Claude Code stops reading here, after {limit}"
            yield run.finding(document, document.line_span(line), message, "Move the detail into separate notes.")
            return


def _codex_file(run: Run, folder: str) -> Document | None:
    found = (paths.child(folder, name) for name in _CODEX_FILES)
    return next((run.project.library.get(path) for path in found if run.project.repo.is_file(path)), None)


def _codex(run: Run, document: Document, bytes_above: int) -> Iterator[Finding]:
    # When the cut falls in a file above, it is reported there and not again for each file below.
    room = _CODEX_BYTES - bytes_above
    if room >= 0 and document.data[room:].strip():
        total = f"{(bytes_above + len(document.data)) / 1024:.1f} KiB"
        size = f"this and the AGENTS.md files above it hold {total}" if bytes_above else f"this file holds {total}"
        span = document.line_span(document.data.count(b"\n", 0, room) + 1)
        cure = "Shorten the files, or raise Codex's `project_doc_max_bytes`."
        yield run.finding(document, span, f"Codex stops reading here, after 32 KiB; {size}", cure, severity="warning")


RULE = Rule("truncated-file", "error", __doc__, check, traits=["whole-file"])
