"""Nothing leads the agent to a note any more.

A note loads only when something names it. Git shows that an instruction file once named this one, and now no chain of
references reaches it or its folder, from any file that an agent loads or lists. A note that was never linked is left
alone, and so are READMEs and history files.

Example: `.claude/notes/api.md`, after its line was deleted from CLAUDE.md.

Cure: restore the line, or delete the note.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run, paths
from doc_check.api.loading import FileRole


def check(run: Run) -> Iterator[Finding]:
    former = None
    for note in run.examine(run.documents):
        kind, folder = run.files.kind(note.path), paths.parent(note.path)
        if kind.role is not FileRole.NOTE or not kind.is_current or run.loading.is_pointed_to(note.path):
            continue
        if former is None:
            former = run.loading.former_pointers()
        if note.path not in former or paths.name(note.path) == "README.md" or run.loading.is_reachable(note.path):
            continue
        # A reference to `.claude` as a whole leads to no note in particular.
        if paths.name(folder) == ".claude" or not run.loading.is_reachable(folder):
            file, commit = former[note.path]
            message = f"nothing leads the agent to this note any more; `{file}` named it until {commit or 'now'}"
            yield run.finding(note, None, message, "Restore that line, or delete the note.")


RULE = Rule("unlinked-note", "warning", __doc__, check, traits=["unseen", "whole-file"])
