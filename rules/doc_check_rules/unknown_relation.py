"""A key under `relations:` in frontmatter is not in the project's vocabulary.

A search for `parent` misses `parnet` and `child-of`. The vocabulary is `relations` under `[graph]`, and the rule runs
only with that section. Other top-level keys are not judged.

Example: `cousin: b.md` under `relations:`, with `relations = ["parent", "supersedes"]`.

Cure: use a relation from the vocabulary, or add the new one to it.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run, unknown

_CURE = "Use a relation from the vocabulary, or add this one to `relations` under `[graph]`."


def check(run: Run) -> Iterator[Finding]:
    graph = run.config.graph
    if graph is None:
        return
    for document in run.documents:
        if not document.frontmatter:
            continue
        relations = [field for field in document.frontmatter.fields if field.keys[:-1] == ("relations",)]
        for field in run.examine(relations):
            if field.keys[-1] not in graph.relations:
                message = unknown("relation", field.keys[-1], graph.relations)
                yield run.finding(document, document.span(field.start, field.end), message, _CURE)


RULE = Rule("unknown-relation", "error", __doc__, check, traits=["one-document"])
