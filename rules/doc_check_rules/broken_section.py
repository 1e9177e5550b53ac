"""A cited heading is gone.

A link to a dead `#anchor` is an **error**. A title in quotes or after `§`, and a section number, give a **warning**,
because people shorten titles. So does an anchor within one file of a skill, or in one of its side pages.
Comments in source files and workflows that cite a section of a checked document count too. Anchors follow GitHub's
rules, and also those of MkDocs or Obsidian in a project that uses them.

Example: ``See `plan.md` "Backups"``, after that section moved to `ops.md`.

Cure: cite the file that has the heading now. `--fix` does so when git shows that the heading and its text moved to
exactly one other file.
"""

from collections.abc import Iterator

from doc_check.api import Edit, Finding, Rule, Run
from doc_check.api.references import DeadSection

_MOST_HOMES = 2  # a heading that more files have is a common one, and tells nothing of where the section went


def check(run: Run) -> Iterator[Finding]:
    checked = {document.path for document in run.documents}
    references = []
    for document in run.live_documents:
        references += [each for each in run.references.of(document) if each.fragment or each.citation]
    references += [each for each in run.references.in_code() if not checked.isdisjoint(run.references.targets(each))]
    for dead in run.references.dead_sections(run.examine(references)):
        yield _finding(run, dead)


def _finding(run: Run, dead: DeadSection) -> Finding:
    reference, source = dead.reference, dead.reference.source
    if reference.citation:
        title = reference.citation.title
        what = f"section {title.text if reference.citation.form == 'number' else repr(title.text)}"
        span = source.span(min(title.start, reference.start), title.end)
    else:
        assert reference.fragment
        what = f"heading for `#{reference.fragment.text}`"
        span = source.span(reference.fragment.start, reference.fragment.end)
    message = f"`{dead.target}` has no {what}"
    if 0 < len(dead.homes) <= _MOST_HOMES:
        message += f"; it {'moved to' if dead.has_moved else 'is in'} " + " and ".join(
            f"`{each}`" for each in dead.homes
        )
    cure = f"Cite `{dead.replacement}`." if dead.edits else "Cite a heading that exists."
    edits = [Edit(source.path, source.span(start, end), text) for text, start, end in dead.edits]
    return run.finding(source, span, message, cure, severity="error" if dead.certain else "warning", edits=edits)


RULE = Rule("broken-section", "error", __doc__, check, traits=["claim"])
