"""Too many lines load at launch, imports included.

Every session pays for these lines before it starts, and imports do not reduce them. Over `limits.launch-lines` this is
an **error**. With no limit set, it is a **warning** over 1,000 lines.

Example: a short CLAUDE.md that imports six long guides.

Cure: `doc-check context` shows what loads. Turn the imports that are seldom needed into plain references, or into rule
files with `paths:`.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check.api._builtin import estimated_tokens, plural, visible_text

_DEFAULT_BUDGET = 1000


def check(run: Run) -> Iterator[Finding]:
    context, budget = run.project.loader.context(), run.project.config.launch_lines
    run.examined = len(context.files)
    if context.launch_lines > (budget or _DEFAULT_BUDGET):
        documents = [file.document for file in context.files]
        tokens = sum(estimated_tokens(visible_text(document)) for document in documents)
        largest = max(documents, key=lambda document: len(document.lines))
        size = f"about {tokens:,} tokens in {plural(len(documents), 'file')}"
        message = (
            f"{context.launch_lines} lines load at launch ({size}), over the budget of {budget or _DEFAULT_BUDGET}"
        )
        cure = f"The largest is `{largest.path}`. See `doc-check context`, and load less by default."
        yield run.finding(
            documents[0], None, message, cure, severity="error" if budget else "warning", size=context.launch_lines
        )


RULE = Rule("context-budget", "warning", __doc__, check, traits=["whole-file"])
