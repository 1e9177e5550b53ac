"""A path, link or wiki link leads to nothing, or has the wrong letter case.

An agent that follows a dead path searches for it, or makes the file anew. The finding is an **error** when the target
is certainly ours: it is a link, an image or a frontmatter relation, it matches `registered`, or git shows that the
project held it when the text was written. A path that only looks like ours is a **warning**, and so is one in a
sentence that may be about the past. What may well be fine is not reported: ignored and generated files, placeholders,
examples, short names of live files, and things said to be gone. In history files only links and `registered` names must
resolve. `doc-check --explain FILE:LINE` shows why a reference was reported or spared.

Example: ``Entry point: `src/old.py` ``, after the file was renamed.

Cure: correct the path or delete the sentence. `--fix` follows renames that git recorded, and mends letter case,
backslashes, and links that start from the root by mistake.
"""

from collections.abc import Iterator

from doc_check.api import Edit, Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    run.examined = sum(len(run.references.of(document)) for document in run.documents)
    all_dead = run.references.dead(run.documents)
    obsolete = {each.path for each, decay in run.references.obsolete(run.live_documents).items() if decay.is_one_fault}
    for dead in all_dead:
        source = dead.reference.source
        if source.path in obsolete and not dead.certain and not dead.edits:
            continue
        edits = [Edit(source.path, source.span(start, end), text) for text, start, end in dead.edits]
        cure = f"Write `{dead.replacement}`." if edits else "Correct the path, or remove the reference."
        yield run.finding(
            source,
            dead.reference.span,
            dead.message,
            cure,
            severity="error" if dead.certain else "warning",
            edits=edits,
        )


RULE = Rule("broken-reference", "error", __doc__, check, traits=["claim"])
