"""A document runs a script, target, recipe, subcommand, slash command, skill or subagent that is gone.

The project had it when the line was written. In the project's own instructions, a task that never existed is reported
too, if `package.json`, the Makefiles or the justfiles leave no doubt. So is a missing script that a hook in
`.claude/settings.json` runs.

Example: `npm run typecheck`, after the script was renamed to `check`.

Cure: name one that exists. `--fix` follows a hook's script through a rename.
"""

import re
from collections.abc import Iterator

from doc_check.api import Edit, Finding, Rule, Run
from doc_check.api.kinds import ENTRIES, SUBCOMMANDS, TASKS

_KINDS = TASKS, SUBCOMMANDS, ENTRIES


def check(run: Run) -> Iterator[Finding]:
    for kind in _KINDS:
        for claim, fault in run.claims.faults(kind):
            if not run.files.kind(claim.path).is_template:
                yield run.claims.finding(claim, fault, "Name one that exists.")


def _missing_hook_scripts(run: Run) -> Iterator[Finding]:
    for script in run.loading.missing_hook_scripts():
        settings = script.settings
        edits = []
        span = settings.span(script.start, script.end)
        successor = script.fate and script.fate.successor
        is_written_out = settings.text[script.start : script.end] == script.path
        # Any other character would need quoting, both for the shell and for JSON.
        if successor and is_written_out and re.fullmatch(r"[\w./-]+", successor):
            edits.append(Edit(settings.path, span, successor))
        message = f"a hook runs `{script.path}`, which {script.fate or 'does not exist'}"
        yield run.finding(settings, span, message, "Correct the path, or remove the hook.", edits=edits)


RULE = Rule(
    "unknown-command",
    "warning",
    __doc__,
    check,
    traits=["claim", "one-document"],
    check_project=_missing_hook_scripts,
    kinds=_KINDS,
)
