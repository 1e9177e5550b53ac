"""An instruction sits in text that Claude Code strips.

Before the model sees a file that loads by itself, its frontmatter and its top-level HTML comments are removed. A file
that merely starts with a `---` rule loses everything up to the next one, and an unclosed comment swallows everything up
to the next `-->`. Markers for tools, such as `rule:41` or `split: keep`, notes for maintainers and
lines that were commented out are left alone.

Example: `<!-- Never push to main. -->`

Cure: move the instruction out of the comment, close the comment, or delete the opening rule.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run
from doc_check.api.loading import FileRole


def check(run: Run) -> Iterator[Finding]:
    for document in run.live_documents:
        if not run.loading.is_read(document.path) and run.files.kind(document.path).role is not FileRole.MEMORY_INDEX:
            continue
        yield from _accidental_frontmatter(run, document)
        for comment, is_order in run.examine(run.loading.stripped_comments(document).items()):
            span = document.span(comment.start, comment.end)
            if "<!--" in comment.text and "\n" in comment.text:
                message = f"this comment is not closed, so Claude Code strips everything up to line {span.end_line}"
                yield run.finding(document, span, message, "Close it with `-->`.")
            elif is_order and not run.files.kind(document.path).is_template:
                message = "Claude Code strips this comment, so the agent never sees the instruction in it"
                yield run.finding(document, span, message, "Move the instruction into visible text.")


def _accidental_frontmatter(run: Run, document: Document) -> Iterator[Finding]:
    front = document.frontmatter
    if not front:
        return
    run.examined += 1
    # Real frontmatter starts with a key, perhaps after comments. Prose may too, as in "Note: ...", under a heading.
    key = re.match(r"""(?:\s|#.*)*+(?:["']?([\w.$-]+)["']?\s*:|\{|\Z)""", front.text)
    if not key or (re.search(r"(?m)^##+ \S", front.text) and not (key[1] or "")[:1].islower()):
        message = f"the file starts with `---`, so Claude Code strips lines 1 to {front.end_line} as frontmatter"
        yield run.finding(document, document.line_span(1), message, "Delete this rule, or put a heading above it.")


RULE = Rule("hidden-instruction", "warning", __doc__, check, traits=["unseen", "one-document"])
