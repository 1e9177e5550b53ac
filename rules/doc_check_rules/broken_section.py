"""A cited heading is gone.

A link to a dead `#anchor` is an **error**. A title in quotes or after `§`, and a section number, give a **warning**,
because people shorten titles. Comments in source files and workflows that cite a section of a checked document count
too. Anchors follow GitHub's rules, and MkDocs' too in a project with a `mkdocs.yml`.

Example: ``See `plan.md` "Backups"``, after that section moved to `ops.md`.

Cure: cite the file that has the heading now. `--fix` does so when git shows that the heading and its text moved to
exactly one other file.
"""

from collections.abc import Iterator

from doc_check.api import Document, Edit, Finding, Rule, Run
from doc_check.api._builtin import (
    Reference,
    Surroundings,
    conventions,
    has_numbered_headings,
    moved_sections,
    respelled,
    title_key,
)


def check(run: Run) -> Iterator[Finding]:
    project, checked = run.project, {document.path for document in run.documents}
    references = [each for document in run.live_documents for each in project.references.of(document)]
    references += [each for each in project.references.in_code() if project.resolver.target(each) in checked]
    broken = []
    for reference in references:
        if found := project.resolver.section(reference):
            run.examined += 1
            if not found[1] and not _may_be_fine(reference, found[0]):
                broken.append((reference, found[0]))
    moves = moved_sections(project, broken)
    for reference, document in broken:
        yield _finding(run, reference, document, *moves[reference])


def _may_be_fine(reference: Reference, target: Document) -> bool:
    citation, source = reference.citation, reference.source
    if conventions.is_template(source.path) and source is target:
        return True
    if reference.fragment and reference.kind in ("link", "image"):
        return reference.fragment.text.lower() in ("top", "readme") or not _is_literal(reference.fragment.text)
    if citation and citation.form == "number" and not has_numbered_headings(target):
        return True
    # Quotation marks also hold plain quotations.
    if citation and len(words := title_key(citation.title.text)) > 20 and words in title_key(target.text):
        return True
    if isinstance(source, Document) and reference.block:
        around = Surroundings(source, reference.block, reference.start, reference.end)
        return around.is_past_or_denied or around.introduces_example
    return False


def _is_literal(anchor: str) -> bool:
    return not any(mark in anchor for mark in ("{", "<", "$", ":~:"))


def _finding(run: Run, reference: Reference, target: Document, homes: list[str], moved: bool) -> Finding:
    piece = reference.fragment or (reference.citation and reference.citation.title)
    assert piece
    source, is_anchor = reference.source, reference.fragment is not None
    numbered = reference.citation and reference.citation.form == "number"
    what = f"heading for `#{piece.text}`" if is_anchor else f"section {piece.text if numbered else repr(piece.text)}"
    message, cure, edits = f"`{target.path}` has no {what}", "Cite a heading that exists.", []
    if 0 < len(homes) < 3:
        message += f"; it {'moved to' if moved else 'is in'} " + " and ".join(f"`{home}`" for home in homes)
    reading = run.project.resolver.exact(reference)
    if moved and (text := respelled(reference, reading.base if reading else "", homes[0])):
        cure, edits = f"Cite `{text}`.", [Edit(source.path, reference.span, text)]
    certain = is_anchor and reference.kind != "wiki"
    span = source.span(piece.start if is_anchor else min(piece.start, reference.start), piece.end)
    return run.finding(source, span, message, cure, severity="error" if certain else "warning", edits=edits)


RULE = Rule("broken-section", "error", __doc__, check, traits=["claim"])
