"""A path, link or wiki link leads to nothing, or has the wrong letter case.

An agent that follows a dead path searches for it, or makes the file anew. The finding is an **error** when the target
is certainly ours: it is a link, an image or a frontmatter relation, it matches `registered`, or git shows that the
project once held it. Any other path that looks like ours is a **warning**. What may well be fine is not reported:
ignored and generated files, placeholders, examples, short names of live files, and things said to be gone. In history
files only links and `registered` names must resolve.

Example: ``Entry point: `src/old.py` ``, after the file was renamed.

Cure: correct the path or delete the sentence. `--fix` follows renames that git recorded, and mends letter case.
"""

from collections.abc import Iterator

from doc_check.api import Edit, Finding, Rule, Run


def check(run: Run) -> Iterator[Finding]:
    project = run.project
    run.examined = sum(len(project.references.of(document)) for document in run.documents)
    for dead in project.judge.dead(run.documents):
        reference, source = dead.reference, dead.reference.source
        if reference.kind == "at" and source.path in project.loader.everything.seen:
            continue  # an import, which broken-import judges
        is_link = reference.kind in ("link", "image", "relation", "wiki")
        if project.is_history(source.path) and not is_link and dead.ground != "registered":
            continue
        # A link is plumbing, but a path in a record of the past is wording.
        may_edit = is_link or not project.is_history(source.path)
        edits = [Edit(source.path, reference.span, dead.replacement)] if dead.replacement and may_edit else []
        cure = f"Write `{dead.replacement}`." if edits else "Correct the path, or remove the reference."
        yield run.finding(
            source, reference.span, dead.message, cure, severity="error" if dead.certain else "warning", edits=edits
        )


RULE = Rule("broken-reference", "error", __doc__, check, traits=["claim"])
