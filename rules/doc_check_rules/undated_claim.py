"""A statement that holds only for a while has no date near it.

"Not yet implemented" and "no open questions" turn false without any edit, and an agent believes them. A date tells the
reader how far to trust one. It counts in the same block, within three lines, in a heading above, or in the frontmatter.
Conditions, quotations and reusable skills or commands are left alone.

Example: `The importer is not yet implemented.`

Cure: write "As of 2026-03-02, ...", or delete the claim.
"""

import re
from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run
from doc_check.api._builtin import Block, conventions, words

_NEAR_LINES = 3
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？]")


def check(run: Run) -> Iterator[Finding]:
    claims = words.pattern("claims.time-bound")
    for document in run.examine(run.live_documents):
        if conventions.is_reusable(document.path) or conventions.is_template(document.path):
            continue
        for block in document.blocks:
            if block.kind not in ("paragraph", "heading", "cell") or not claims.search(block.text):
                continue
            for claim in claims.finditer(block.prose):
                start, end = block.start + claim.start(), block.start + claim.end()
                if _is_asserted(block.prose, claim) and not _is_dated(document, block, start):
                    message = f'"{claim[0]}" will turn false one day, and no date says when it was true'
                    yield run.finding(
                        document, document.span(start, end), message, "Add the date, or delete the claim."
                    )


def _is_asserted(prose: str, claim: re.Match[str]) -> bool:
    before = _SENTENCE_END.split(prose[: claim.start()])[-1]
    quoted = len(re.findall('["“”「」]', before)) % 2 == 1
    # Korean, Japanese and Chinese put the condition after the clause.
    after = "" if claim[0].isascii() else _SENTENCE_END.split(prose[claim.end() :])[0]
    return not quoted and not words.pattern("claims.conditional").search(f"{before} {after}")


def _is_dated(document: Document, block: Block, offset: int) -> bool:
    line = document.line_at(offset)
    near = [block.text, *document.lines[max(0, line - 1 - _NEAR_LINES) : line + _NEAR_LINES]]
    near += [heading.title for heading in document.headings_over(offset)]
    near += [document.frontmatter.text] if document.frontmatter else []
    return bool(
        words.pattern("dates.date").search("\n".join(near)) or words.pattern("dates.release").search(block.text)
    )


RULE = Rule("undated-claim", "warning", __doc__, check)
