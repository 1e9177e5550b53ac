"""A document quotes another, and the words are not there.

An agent takes a quotation for the rule itself, and does not look it up. The rule reads quotations in English, Korean,
Japanese and Chinese. Wrapping, emphasis, punctuation and letter case do not count, an ellipsis stands for any words,
and a file's imports count as part of it. The message says where the words are now, or in which commit they left.

Example: `CLAUDE.md says "never mock the database"`, after that rule was dropped.

Cure: quote what the document says today, name the file that has the words, or delete the passage. No fix is offered.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Related, Rule, Run, Span

_COMMIT_DIGITS = 7


def check(run: Run) -> Iterator[Finding]:
    for quote in run.examine(run.facts.quotes(run.documents)):
        if quote.is_there:
            continue
        message, cure = (
            f"`{quote.target}` does not have these words",
            "Quote what it says today, or delete the passage.",
        )
        related = [Related(quote.target, Span(1, 1, 1, 1), "the document that is quoted")]
        if quote.left_in is not None:
            message += f"; they left it in {quote.left_in[:_COMMIT_DIGITS] or 'an edit that is not committed yet'}"
        if home := quote.elsewhere:
            message += f"; they are in `{home.address}`"
            cure = f"Name `{home.source.path}` as the source, if that is the passage meant."
            related.append(Related(home.source.path, home.span, "the words are here"))
        yield run.finding(quote.words.source, quote.words.span, message, cure, related=related)


RULE = Rule("broken-quote", "warning", __doc__, check, traits=["claim"])
