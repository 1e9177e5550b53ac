"""A statement that holds only for a while has no date near it.

"Not yet implemented" turns false without any edit, and an agent believes it. A date in the same block, within three
lines, in a heading above or in the frontmatter tells how far to trust it; so does a release or an issue's number.
Conditions, quotations, tables and reusable skills are left alone. In a followed document, which is written for people,
only headings count.

Example: `The importer is not yet implemented.`

Cure: write "As of 2026-03-02, ...", or delete the claim.
"""

import re
from collections.abc import Iterator

from doc_check.api import Block, Document, Finding, Rule, Run
from doc_check.api.prose import date_in, time_bound_claims

NEAR_LINES = 3  # a date further away belongs to another entry
# These date it as well as a day does, or say where its present state can be looked up.
_RELEASE = r"(?i)\b(?:as of\b|(?:since|in|until) (?:version |release )?v?\d+\.\d+)"
_ISSUE = r"(?<![\w&])#\d+\b|/(?:issues|pull)/\d"


def check(run: Run) -> Iterator[Finding]:
    for document in run.examine(run.live_documents):
        kind = run.files.kind(document.path)
        if kind.is_reusable or kind.is_template:
            continue
        # A table's status column is kept up row by row. A heading speaks for all that is added under it.
        counted = ["heading"]
        if not run.files.is_only_followed(document.path):
            counted.append("paragraph")
        for block, start, end in time_bound_claims(document):
            if block.kind in counted and not _is_dated(document, block, start):
                message = f'"{document.text[start:end]}" will turn false one day, and no date says when it was true'
                yield run.finding(document, document.span(start, end), message, "Add the date, or delete the claim.")


def _is_dated(document: Document, block: Block, offset: int) -> bool:
    line = document.line_at(offset)
    near = [block.text, *document.lines[max(0, line - 1 - NEAR_LINES) : line + NEAR_LINES]]
    near += [section.title for section in document.sections_over(offset)]
    if document.frontmatter:
        near.append(document.frontmatter.text)
    return bool(date_in("\n".join(near)) or re.search(_RELEASE, block.text) or re.search(_ISSUE, block.text))


RULE = Rule("undated-claim", "warning", __doc__, check, traits=["one-document"])
