"""A key under `relations:` in frontmatter is not in the project's vocabulary.

Relations are of use only while everyone spells them alike: a search for `parent` misses `parnet` and `child-of`.
The vocabulary is `relations` under `[graph]`. Other top-level keys are ordinary metadata, and are not judged. The rule
runs only when `[graph]` is configured.

Example: `cousin: b.md` under `relations:`, with `relations = ["parent", "supersedes"]`.

Cure: use a relation from the vocabulary, or add the new one to it.
"""

from collections.abc import Iterator

from doc_check.api import Finding, Rule, Run, unknown

_CURE = "Use a relation from the vocabulary, or add this one to `relations` under `[graph]`."


def check(run: Run) -> Iterator[Finding]:
    if (graph := run.config.graph) is None:
        return
    for document in run.documents:
        fields = document.frontmatter.fields if document.frontmatter else []
        for field in run.examine(field for field in fields if field.keys[:-1] == ("relations",)):
            if field.keys[-1] not in graph.relations:
                message = unknown("relation", field.keys[-1], graph.relations)
                yield run.finding(document, document.span(field.start, field.end), message, _CURE)


RULE = Rule("unknown-relation", "error", __doc__, check)
