"""An `@import` names a missing file, or is written so that it never loads.

Claude Code drops such an import without a word. The path is relative to the importing file, the `@` must follow white
space, and whatever touches the end of the path becomes part of it. A full stop or comma is forgiven after `.md`, and
after no other ending. Imports inside HTML blocks, of skipped file types such as `.mdc`, and past the fourth hop do not
load either. Handles and package names, such as `@types/node`, are left alone, and so is an `@path` inside a quoted
phrase, such as a prompt for another program.

Example: `Style (@docs/style.md) applies.`

Cure: the message names the cause. `--fix` mends a path's spelling or base, and follows renames that git recorded.
"""

from collections.abc import Iterator

from doc_check.api import Edit, Finding, Rule, Run
from doc_check.api.loading import ImportAttempt

_SPACE_IT = "Write `@{right}` with white space on both sides."
_CAUSES_AND_CURES = {
    "not-a-file": (
        "an import names one file, not a folder or a glob",
        "Import each file, or move them to `.claude/rules/`.",
    ),
    "file-type": ("Claude Code skips `.{detail}` files", "Move the text to a `.md` file, or drop the `@`."),
    "hops": ("imports stop after {detail} hops", "Import it from a file nearer to CLAUDE.md."),
    "html": ("it is inside an HTML block", "Put a blank line after the opening tag, or drop the tags."),
    "before": ("the `@` follows `{detail}`, not white space", _SPACE_IT),
    "after": ("`{detail}` is read as part of the path", _SPACE_IT),
    "emphasis": ("Markdown reads part of the path as emphasis", "Put the import in a list item."),
}


def check(run: Run) -> Iterator[Finding]:
    # A template's imports hold where it is copied to.
    documents = [document for document in run.live_documents if not run.files.kind(document.path).is_template]
    for attempt in run.examine(run.loading.imports(documents)):
        if attempt.obstacle:
            document, start, end = attempt.document, attempt.start, attempt.end
            edits = [Edit(document.path, document.span(start + 1, end), attempt.right)] if attempt.is_fixable else []
            yield run.finding(document, document.span(start, end), *_message_and_cure(attempt), edits=edits)


def _message_and_cure(attempt: ImportAttempt) -> tuple[str, str]:
    if attempt.obstacle == "missing":
        fate = f": `{attempt.target}` {attempt.detail}" if attempt.detail else ""
        return (
            f"`{attempt.written}` imports a file that does not exist{fate}",
            "Correct the path, or remove the import.",
        )
    if attempt.obstacle == "spelling":
        cause = (
            "a space ends the path unless it is escaped"
            if " " in attempt.target
            else "that is not the path from this file"
        )
        return (
            f"`{attempt.written}` never loads: {cause}; write `@{attempt.right}`",
            "Paths are relative to the importing file.",
        )
    cause, cure = _CAUSES_AND_CURES[str(attempt.obstacle)]
    return f"`{attempt.written}` never loads: {cause.format(detail=attempt.detail)}", cure.format(right=attempt.right)


RULE = Rule("broken-import", "error", __doc__, check, traits=["claim"])
