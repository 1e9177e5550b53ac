"""An `@import` names a missing file, or is written so that it never loads.

Claude Code drops such an import without a word. The path is relative to the importing file, the `@` must follow white
space, and whatever touches the end of the path becomes part of it. Imports inside HTML blocks, of skipped file types
such as `.mdc`, and past the fourth hop do not load either. Handles and package names, such as `@types/node`, are left
alone, and so is an `@path` inside a quoted phrase, such as a prompt for another program.

Example: `Style (@docs/style.md) applies.`

Cure: the message names the cause. `--fix` mends a path's spelling or base, and follows renames that git recorded.
"""

from collections.abc import Iterator

from doc_check.api import Edit, Finding, Rule, Run
from doc_check.api._builtin import at_words, import_faults, import_spelling


def check(run: Run) -> Iterator[Finding]:
    project, checked = run.project, set(run.documents)
    files = [file for file in project.loader.everything.files if file.document in checked]
    run.examined = sum(1 for file in files for word in at_words(file.document) if word.place != "literal")
    faults = [(file.document, fault) for file in files for fault in import_faults(project.repo, project.loader, file)]
    missing = [fault.missing for _, fault in faults if fault.missing]
    fates = project.repo.history.fates(missing) if missing else {}
    for document, fault in faults:
        message, respelling = fault.message, fault.respelling
        if fate := fates.get(fault.missing or ""):
            message += f": `{fault.missing}` {fate}"
            respelling = fate.moved_to and import_spelling(fate.moved_to, document.path)
        edits = [Edit(document.path, document.span(fault.start + 1, fault.end), respelling)] if respelling else []
        yield run.finding(document, document.span(fault.start, fault.end), message, fault.cure, edits=edits)


RULE = Rule("broken-import", "error", __doc__, check, traits=["claim"])
