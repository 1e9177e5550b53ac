"""A document runs a script, target, recipe, slash command, skill or subagent that the project does not have.

An agent that runs it gets an error, and has to guess what was meant. The tasks of npm, pnpm, yarn, bun, make and just
are read from `package.json`, Makefiles and justfiles, with their includes; nothing is run. After a `cd`, or with a
workspace option, that package must define the task. Otherwise another package counts only if the document names it.
The rule stays silent where the definitions cannot be known, as with generated targets, and where the tool needs no
definition. A slash command, skill or subagent is reported when git shows that it is gone. So is a missing script that a
hook in `.claude/settings.json` runs.

Example: `npm run typecheck`, after the script was renamed to `check`.

Cure: name one that exists. `--fix` follows a hook's script through a rename.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Edit, Finding, Rule, Run

_NOUNS = {"make": "target", "just": "recipe"}
_CURE = "Name one that exists."


def check(run: Run) -> Iterator[Finding]:
    documents = [document for document in run.live_documents if not run.files.kind(document.path).is_template]
    for document in documents:
        yield from _unknown_tasks(run, document)
    for gone in run.loading.gone_entries(documents):
        how = f"is now `{gone.successor}`" if gone.successor else str(gone.fate)
        span = gone.document.span(gone.start, gone.end)
        yield run.finding(gone.document, span, f"the {gone.kind} `{gone.name}` {how}", _CURE)
    yield from _missing_hook_scripts(run)


def _unknown_tasks(run: Run, document: Document) -> Iterator[Finding]:
    for task in run.examine(run.references.tasks(document)):
        if not task.is_defined and not task.spared:
            message = f"`{task.file}` defines no {_NOUNS.get(task.tool, 'script')} `{task.name.text}`"
            span = document.span(task.name.start, task.name.end)
            if task.is_file_gone:
                yield run.finding(
                    document, span, f"`{task.file}` is gone, so nothing defines `{task.name.text}`", _CURE
                )
            elif task.other_file:
                yield run.finding(document, span, f"{message}; `{task.other_file}` does", "Say where to run it.")
            else:
                yield run.finding(document, span, message, _CURE)


def _missing_hook_scripts(run: Run) -> Iterator[Finding]:
    for script in run.loading.missing_hook_scripts():
        settings, successor = script.settings, script.fate.successor if script.fate else None
        span = settings.span(script.start, script.end)
        edits = []
        # Any other character would need quoting, both for the shell and for JSON.
        if (
            successor
            and settings.text[script.start : script.end] == script.path
            and re.fullmatch(r"[\w./-]+", successor)
        ):
            edits.append(Edit(settings.path, span, successor))
        message = f"a hook runs `{script.path}`, which {script.fate or 'does not exist'}"
        yield run.finding(settings, span, message, "Correct the path, or remove the hook.", edits=edits)


RULE = Rule("unknown-command", "warning", __doc__, check, traits=["claim"])
