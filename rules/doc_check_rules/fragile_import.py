"""An `@import` touches punctuation.

Current Claude Code forgives a trailing `.`, `,` or `)` after `.md`. Older releases reportedly take it for part of the
path, and drop the import without a word.

Example: `See @docs/style.md, then start.`

Cure: put a space after the path, or give the import a line of its own.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    for attempt in run.examine(run.loading.imports(run.documents)):
        if attempt.detail and not attempt.obstacle and not run.files.is_history(attempt.document.path):
            message = f"`{attempt.written}` touches `{attempt.detail}`, so older Claude Code may drop it"
            span = attempt.document.span(attempt.start, attempt.end + len(attempt.detail))
            cure = "Put a space after the path, or give it a line of its own."
            yield run.finding(attempt.document, span, message, cure)


RULE = Rule("fragile-import", "warning", __doc__, check)
