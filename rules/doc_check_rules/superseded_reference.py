"""A live document cites one that is superseded.

The link still works, so the agent acts on a decision that was withdrawn. History files, other superseded documents, its
successors and an index that must list it may still cite it. It runs only with `[graph]`.

Example: CLAUDE.md links to `wiki/refunds-v1.md`, and `wiki/refunds-v2.md` says `supersedes: refunds-v1.md`.

Cure: read the successor, and cite it if the sentence still holds.
"""

from collections.abc import Iterator

from doc_check.api import Document, Finding, Rule, Run

_CURE = "Cite the document that holds today, and check that the text around the reference is still true."


def check(run: Run) -> Iterator[Finding]:
    if run.config.graph is None:
        return
    for document in run.live_documents:
        if run.graph.is_superseded(document.path):
            continue
        for link in run.examine(run.graph.links(document)):
            if run.graph.is_superseded(link.target) and not _may_cite(run, document, link.target):
                message = f"`{link.target}` is superseded"
                if successors := run.graph.latest(link.target):
                    message += " by `" + "` and `".join(successors) + "`"
                yield run.finding(document, document.span(link.start, link.end), message, _CURE)


def _may_cite(run: Run, document: Document, superseded: str) -> bool:
    for index in run.config.indexes:
        if index.file == document.path and index.covers.match(superseded):
            return True
    return document.path in run.graph.successors(superseded)


RULE = Rule("superseded-reference", "warning", __doc__, check)
