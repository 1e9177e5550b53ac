"""An `@import` names a missing file, or is written so that it never loads.

The agent drops such an import without a word. The path is relative to the importing file, the `@` must follow white
space, and whatever touches the end of the path joins it. Claude Code forgives a full stop or comma after `.md`; Gemini
CLI never does. Claude Code also skips imports in HTML blocks, of types such as `.mdc`, and past the fourth hop.
Handles, package names and quoted prompts are left alone.

Example: `Style (@docs/style.md) applies.`

Cure: the message names the cause. `--fix` mends a path's spelling or base, and follows renames that git recorded.
"""

from collections.abc import Iterator

from doc_check.api import Edit, Finding, Rule, Run

_SPACE_IT = "Write `@{right}` with white space on both sides."
_CAUSES_AND_CURES = {
    "not-a-file": ("an import names one file, not a folder or a glob", "Import each file."),
    "file-type": ("Claude Code skips `.{detail}` files", "Move the text to a `.md` file, or drop the `@`."),
    "hops": ("imports stop after {detail} hops", "Import it from a file nearer to the first one."),
    "html": ("it is inside an HTML block", "Put a blank line after the opening tag, or drop the tags."),
    "before": ("the `@` follows `{detail}`, not white space", _SPACE_IT),
    "after": ("`{detail}` is read as part of the path", _SPACE_IT),
    "space": ("a space ends the path", "Take the space out of the file's name."),
    "emphasis": ("Markdown reads part of the path as emphasis", "Put the import in a list item."),
    "spelling": ("a path starts at this file, keeps its case and escapes a space; write `@{right}`", "Write that."),
}


def check(run: Run) -> Iterator[Finding]:
    for attempt in run.examine(run.loading.imports(run.documents)):
        document = attempt.document
        if not attempt.obstacle or not run.files.kind(document.path).is_current:
            continue
        if attempt.obstacle == "missing":
            message, cure = f"`{attempt.written}` imports a file that does not exist", "Correct it, or remove it."
            if attempt.detail:
                message += f": `{attempt.target}` {attempt.detail}"
        else:
            cause, cure = _CAUSES_AND_CURES[attempt.obstacle]
            cause, cure = cause.format(**attempt._asdict()), cure.format(right=attempt.right)
            message = f"`{attempt.written}` never loads in {attempt.agent}: {cause}"
        edits = []
        if attempt.is_fixable:
            edits.append(Edit(document.path, document.span(attempt.start + 1, attempt.end), attempt.right))
        yield run.finding(document, document.span(attempt.start, attempt.end), message, cure, edits=edits)


RULE = Rule("broken-import", "error", __doc__, check, traits=["claim"])
