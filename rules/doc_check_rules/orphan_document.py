"""No document links to this one, and it links to none.

An agent finds a note by following a path from another, so a note with no link is seldom read, and goes stale
unnoticed. Imports, references in the text and frontmatter relations all count, from any Markdown in the project;
examples in code do not. Files that the agent finds by itself, such as CLAUDE.md, rules, commands and skills, need no
link. The rule runs only when `[graph]` is configured.

Example: `wiki/old-plan.md`, which no other note names and which names no other note.

Cure: delete or merge it if it has served its purpose. If it is meant to stand alone, as a log is, list it with that
reason under `[graph.standalone]`.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run

_CURE = "Delete or merge it if it has served its purpose, or give it a reason under `[graph.standalone]`."


def check(run: Run) -> Iterator[Finding]:
    if run.config.graph is None:
        return
    orphans = run.graph.orphans(document.path for document in run.documents)
    for document in run.examine(run.documents):
        if document.path in orphans:
            yield run.finding(document, None, "no document links to this one, and it links to none", _CURE)


RULE = Rule("orphan-document", "warning", __doc__, check)
