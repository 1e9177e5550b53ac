"""One statement stands in two places, with different values.

An agent believes whichever it reads. The rule finds twin files that differ in a value, a copied list that gained or
lost an item, one label with two values, and two counts of one thing. It shows both, and says which git shows to be
newer. Parallel lines about different things are left alone, and so are nested files and scoped rules that override the
root.

Example: `The suite has 1,989 tests.` and, further down, `Run all 1,780 tests before a release.`

Cure: find out which is right, keep that one, and have the other place point to it.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Related, Rule, Run

_AGES = {"later": "; git shows that this one is newer", "earlier": "; git shows that one to be newer", "unknown": ""}


def check(run: Run) -> Iterator[Finding]:
    run.examined += len(run.live_documents)
    for drift in run.facts.drifts(run.documents, among=run.corpus):
        earlier, later = drift.earlier, drift.later
        message = f"this has {drift.later_says}, but `{earlier.address}` has {drift.earlier_says}{_AGES[drift.newer]}"
        related = Related(earlier.source.path, earlier.span, "the other copy")
        cure = "Decide which is right, and state it in one place only."
        yield run.finding(later.source, later.span, message, cure, related=[related])


RULE = Rule("drifted-copy", "warning", __doc__, check, traits=["claim"])
