"""A command runs an npm, pnpm, yarn or bun script, a make target or a just recipe that is not defined.

Definitions are read from `package.json`, Makefiles and justfiles, with their includes; nothing is run. After a `cd`, or
with a workspace option, that package must define the task. Otherwise any package may. The rule stays silent where the
definitions cannot be known, as with generated targets, and where the word may be an installed program.

Example: `npm run typecheck`, after the script was renamed to `check`.

Cure: name a task that exists.
"""

from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run
from doc_check.api._builtin import Surroundings, Tasks, conventions, invocation

_NOUNS = {"make": "target", "just": "recipe"}


def check(run: Run) -> Iterator[Finding]:
    tasks = Tasks(run.project.repo)
    for document in run.live_documents:
        if not conventions.is_template(document.path):
            yield from _unknown(run, tasks, document)


def _unknown(run: Run, tasks: Tasks, document: Document) -> Iterator[Finding]:
    known, unknown = set(), []
    for command in run.project.references.commands(document):
        call = invocation(command)
        # In a block with no language, "make sure that ..." is a sentence.
        is_sentence = command.block.kind == "code" and not command.block.info and len(command.words) > 3
        lookup = call and not (is_sentence and call.tool in _NOUNS) and tasks.look_up(call, document.path)
        if call and lookup:
            run.examined += 1
            if lookup.defined:
                known.add(call.name.text)
            else:
                unknown.append((call, lookup.file, command.block))
    # A skill whose commands mostly fail was written for any project, not for this one.
    if conventions.is_reusable(document.path) and len(known) < 2 * len({call.name.text for call, _, _ in unknown}):
        return
    for call, file, block in unknown:
        around = Surroundings(document, block, call.name.start, call.name.end)
        excused = around.is_past_or_denied or around.introduces_example or around.says("optional")
        if not (excused or around.says("elsewhere") or conventions.is_placeholder(call.name.text)):
            message = f"`{file}` defines no {_NOUNS.get(call.tool, 'script')} `{call.name.text}`"
            yield run.finding(document, document.span(call.name.start, call.name.end), message, "Name one that exists.")


RULE = Rule("unknown-command", "warning", __doc__, check, traits=["claim"])
