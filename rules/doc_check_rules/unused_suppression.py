"""A suppression or a baseline entry silences nothing.

Left in place, it would hide the next real finding there. Suppressions of a rule that is off are not reported.

Example: `<!-- doc-check: ignore[broken-reference] -->` above a paragraph whose paths all exist.

Cure: remove the comment, or write the baseline again.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    for suppression in run.examine(run.suppressions):
        document, comment, rule = suppression.document, suppression.comment, suppression.rule
        if suppression.used or rule == RULE.name or run.config.at(document.path).rules.get(rule) == "off":
            continue
        message, cure = "this comment names no rule to ignore", "Write `doc-check: ignore[RULE]`."
        if rule:
            message = f"this comment silences no `{rule}` finding"
            cure = "Remove it, or check the name with `doc-check rule`."
        yield run.finding(document, document.span(comment.start, comment.end), message, cure)


RULE = Rule("unused-suppression", "warning", __doc__, check, traits=["silencers"])
