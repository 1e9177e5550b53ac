"""What the editor asks of references: where one leads, and how each must change when files are renamed."""

import re
from collections.abc import Iterator, Mapping

from doc_check.claims.records import is_record
from doc_check.core import paths
from doc_check.core.findings import Edit
from doc_check.files.resolve.places import Reading
from doc_check.files.resolve.spelling import respelled, rewritten, shortened
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import DECLARED, LINKS, Reference
from doc_check.project.project import Project


def destinations(project: Project, document: Document, offset: int) -> list[tuple[str, int]]:
    """Files with a line in each: several for an ambiguous name, and none for a dead one."""
    reference = _reference_at(project, document, offset)
    if reference is None:
        return []
    if (section := project.resolver.section(reference)) and section[1]:
        return [(section[0].path, block.line) for block in section[1]]
    found, line = [], 1
    if reference.lines and (cited := re.search(r"[1-9]\d{0,8}", reference.lines.text)):
        line = int(cited[0])
    for target in project.resolver.targets(reference):
        pages = [paths.child(target, name) for name in paths.FOLDER_PAGES]  # an editor opens no folder
        for file in target, *pages:
            if project.repo.is_file(file):
                found.append((file, line))
                break
    return found


def _reference_at(project: Project, document: Document, offset: int) -> Reference | None:
    label = ""
    for block in document.blocks:
        for inline in block.inlines:
            if inline.start <= offset < inline.end:  # a link's text stands for its destination
                label = label or inline.label
                if inline.destination:
                    offset = inline.destination[0]
    for reference in project.references.of(document):
        if label and reference.block and (reference.block.kind, reference.block.info) == ("definition", label):
            return reference
        end = reference.end
        for tail in reference.fragment, reference.lines, reference.citation and reference.citation.title:
            if tail:
                end = max(end, tail.end)
        if reference.start - 1 <= offset <= end:  # one more on each side takes in the `@`, bracket or backtick
            return reference
    return None


def rename_edits(project: Project, renames: Mapping[str, str]) -> Iterator[Edit]:
    """`renames` gives the new path of each file or folder. The edits are made first, so they name the old paths."""
    for document in project.documents(project.corpus):
        for reference in project.references.of(document):
            if not reference.path:
                continue
            old: str | None
            if reference.kind != "wiki" and (exact := project.resolver.exact(reference)):
                old = exact.path
                text = _new_path(reference, exact, renames)
            elif old := project.resolver.target(reference):
                text = shortened(reference, old, _renamed(old, renames))
            else:
                continue
            # A link must work wherever it stands, but a path in a record is part of its wording.
            is_wording = project.is_history(document.path) or is_record(document, reference.start)
            if text and text != reference.written and (reference.kind in LINKS or not is_wording):
                for piece in rewritten(reference, text, old, _renamed(old, renames)):
                    yield Edit(document.path, document.span(piece.start, piece.end), piece.text)


def _new_path(reference: Reference, reading: Reading, renames: Mapping[str, str]) -> str | None:
    base, home = _renamed(reading.base, renames), reference.source.path
    # Such a path starts at its own file, which may be the one that moves.
    if reading.base == paths.parent(home) and (reference.kind in (*DECLARED, "at") or reference.path[0] == "."):
        base = paths.parent(_renamed(home, renames))
    target = _renamed(reading.path, renames)
    if paths.join(base, reference.path) == target:
        return None
    return respelled(reference, base, target)


def _renamed(path: str, renames: Mapping[str, str]) -> str:
    for moved in paths.lineage(path):
        if moved in renames:
            return renames[moved] + path[len(moved) :]
    return path
