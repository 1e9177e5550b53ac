"""An `@import` touches punctuation.

Current Claude Code forgives a trailing `.`, `,` or `)`. Older releases reportedly take it for part of the path, and
drop the import without a word.

Example: `See @docs/style.md, then start.`

Cure: put a space after the path, or give the import a line of its own.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run
from doc_check.api._builtin import TOLERATED_PUNCTUATION


def check(run: Run) -> Iterator[Finding]:
    loader = run.project.loader
    for document in run.documents:
        for word, spelling, _ in run.examine(
            loader.imports(document) if document.path in loader.everything.seen else ()
        ):
            readings = [reading.replace("\\ ", " ") for reading in word.readings if "#" not in reading]
            touching = [reading for reading in readings if reading.rstrip(TOLERATED_PUNCTUATION) == spelling]
            if touching and spelling not in readings:
                message = f"`@{spelling}` touches `{touching[0][len(spelling) :]}`, so older Claude Code may drop it"
                span = document.span(word.start, word.start + 1 + len(word.readings[0]))
                yield run.finding(document, span, message, "Put a space after the path, or give it a line of its own.")


RULE = Rule("fragile-import", "warning", __doc__, check)
