"""A live document cites one that is superseded.

The link still works, so the agent follows it and acts on a decision that was withdrawn. A document is superseded when
its frontmatter says `status: superseded` or names a successor in `superseded-by`, or when another's `supersedes` names
it. History files, other superseded documents, its successors and an index that must list it may still cite it. The
rule runs only when `[graph]` is configured.

Example: CLAUDE.md links to `wiki/refunds-v1.md`, and `wiki/refunds-v2.md` says `supersedes: refunds-v1.md`.

Cure: read the successor, and cite it if the sentence still holds. There is no automatic fix, since it may not.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run

_CURE = "Cite the document that holds today, and check that the text around the reference is still true."


def check(run: Run) -> Iterator[Finding]:
    if run.project.config.graph is None:
        return
    from doc_check.api._graph import Links, Succession

    links, succession = Links(run.project), Succession(run.project)
    for document in (each for each in run.live_documents if not succession.is_superseded(each.path)):
        must_list = [index.covers for index in run.project.config.indexes if index.file == document.path]
        for edge in run.examine(links.of(document)):
            if not succession.is_superseded(edge.target) or any(covers.match(edge.target) for covers in must_list):
                continue
            successors = succession.successors(edge.target)
            if document.path not in successors:
                live = {path for path in successors if not succession.is_superseded(path)}
                names = " and ".join(f"`{path}`" for path in sorted(live or successors))
                message = f"`{edge.target}` is superseded" + (f" by {names}" if names else "")
                yield run.finding(document, document.span(edge.start, edge.end), message, _CURE)


RULE = Rule("superseded-reference", "warning", __doc__, check)
