"""Most of the files that a document names are gone.

Such a guide describes a project that no longer exists, and mending its paths one by one would only hide that. Each path
counts once. The rule needs four that git shows to be deleted, or six that are dead for any reason. A path that `--fix`
can follow counts as alive.

Example: a deployment guide whose six scripts were all deleted.

Cure: rewrite the document, delete it, or move it to an `archive/` folder, where it counts as history.
"""

from collections import defaultdict
from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run

# Any guide loses a few files over time. A path that git did not see go is weaker proof, so it takes more of those.
_FEWEST_DELETED = 4
_FEWEST_DEAD = 6


def check(run: Run) -> Iterator[Finding]:
    documents = run.live_documents
    by_document = defaultdict(list)
    for each in run.references.dead(documents):
        by_document[each.reference.source.path].append(each)
    for document in run.examine(documents):
        lost = [each for each in by_document[document.path] if not each.replacement]
        dead = {each.reference.path for each in lost}
        deleted = {each.reference.path for each in lost if each.ground in ("history", "former name")}
        if len(deleted) < _FEWEST_DELETED and len(dead) < _FEWEST_DEAD:
            continue
        named = {each.reference.path for each in by_document[document.path]}
        named |= {each.path for each in run.references.of(document) if each.path and run.references.targets(each)}
        if len(dead) * 2 > len(named):
            message = f"{len(dead)} of the {len(named)} paths that this document names are dead"
            yield run.finding(document, None, message, "Rewrite it, delete it, or move it to `archive/`.")


RULE = Rule("obsolete-document", "warning", __doc__, check)
