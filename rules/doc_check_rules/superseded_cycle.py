"""Documents supersede each other, so none of them holds.

This happens when a decision is reversed and the older `supersedes` stays. The finding stands in the last of the
documents by path, and names the others. It runs only with `[graph]`.

Example: `a.md` says `supersedes: b.md`, and `b.md` says `supersedes: a.md`.

Cure: decide which document holds today, and remove the statement that supersedes it.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from doc_check.api import Finding, Related, Rule, Run

_CURE = "Decide which document holds today, and remove the statement that supersedes it."


def check(run: Run) -> Iterator[Finding]:
    if run.config.graph is None:
        return
    successors = cache(run.graph.successors)
    cycles = defaultdict(list)  # by the documents of each, the statements that close it
    for old, new, stated_in, start, end in run.examine(run.graph.replacements):
        if old in successors(new) and (document := run.files.document(stated_in)):
            others = [path for path in successors(old) if old in successors(path)]
            members = sorted([old, *others])
            cycles[*members].append(Related(stated_in, document.span(start, end), f"`{new}` supersedes `{old}`"))
    for cycle, (*earlier, last) in cycles.items():
        if document := run.files.document(last.path):
            message = "`" + "` and `".join(cycle) + "` supersede each other"
            yield run.finding(document, last.span, message, _CURE, related=earlier)


RULE = Rule("superseded-cycle", "warning", __doc__, check)
