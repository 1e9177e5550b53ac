"""A statement that holds only for a while has no date near it.

"Not yet implemented" and "no open questions" turn false without any edit, and an agent believes them. A date tells the
reader how far to trust one. It counts in the same block, within three lines, in a heading above, or in the frontmatter.
Conditions, quotations and reusable skills or commands are left alone.

Example: `The importer is not yet implemented.`

Cure: write "As of 2026-03-02, ...", or delete the claim.
"""

import re
from collections.abc import Iterator

from doc_check.api import Block, Document, Finding, Rule, Run
from doc_check.api.prose import date_in, sentence_after, sentence_before, word_list

NEAR_LINES = 3  # a date further away belongs to another entry


def check(run: Run) -> Iterator[Finding]:
    for document in run.examine(run.live_documents):
        kind = run.files.kind(document.path)
        if kind.is_reusable or kind.is_template:
            continue
        claims = word_list("claims.time-bound")
        for block in document.blocks:
            if block.kind not in ("paragraph", "heading", "cell") or not claims.search(block.text):
                continue
            prose = block.prose
            for claim in claims.finditer(prose):
                start, end = block.start + claim.start(), block.start + claim.end()
                if _is_asserted(prose, claim) and not _is_dated(document, block, start):
                    message = f'"{claim[0]}" will turn false one day, and no date says when it was true'
                    yield run.finding(
                        document, document.span(start, end), message, "Add the date, or delete the claim."
                    )


def _is_asserted(prose: str, claim: re.Match[str]) -> bool:
    before = sentence_before(prose, claim.start())
    is_quoted = len(re.findall('["“”「」]', before)) % 2 == 1
    # Korean, Japanese and Chinese put the condition after the clause.
    after = "" if claim[0].isascii() else sentence_after(prose, claim.end())
    return not is_quoted and not word_list("claims.conditional").search(f"{before} {after}")


def _is_dated(document: Document, block: Block, offset: int) -> bool:
    line = document.line_at(offset)
    near = [block.text, *document.lines[max(0, line - 1 - NEAR_LINES) : line + NEAR_LINES]]
    near += [section.title for section in document.sections_over(offset)]
    if document.frontmatter:
        near.append(document.frontmatter.text)
    return bool(date_in("\n".join(near)) or word_list("claims.release").search(block.text))


RULE = Rule("undated-claim", "warning", __doc__, check)
