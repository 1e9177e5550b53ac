"""Where a heading went, once its file no longer has it."""

from contextlib import suppress

from doc_check.core import paths
from doc_check.core.errors import UnreadableError
from doc_check.corpus.project import Project
from doc_check.markdown.document import Document
from doc_check.refs.model import Reference
from doc_check.refs.sections import cited_blocks, title_key

_MOST_NEIGHBOURS = 300  # documents searched beyond the agent files


def moved_sections(
    project: Project, broken: list[tuple[Reference, Document]]
) -> dict[Reference, tuple[list[str], bool]]:
    """For each dead citation: the files that have such a heading, and whether it certainly moved to the first."""
    if not broken:
        return {}
    folders = {paths.parent(target.path) for _, target in broken}
    neighbours = sorted(project.markdown, key=lambda path: paths.parent(path) not in folders)[:_MOST_NEIGHBOURS]
    live = (path for path in sorted({*project.corpus, *neighbours}) if not project.is_history(path))
    texts = {path: title_key(project.repo.text(path) or "").replace(" ", "") for path in live}
    moves = {}
    for reference, target in broken:
        homes = _homes(project, reference, texts)
        moves[reference] = homes, len(homes) == 1 and _moved(project, reference, target.path, homes[0])
    return moves


def _homes(project: Project, reference: Reference, texts: dict[str, str]) -> list[str]:
    piece = reference.fragment or (reference.citation and reference.citation.title)
    if not piece or (reference.citation and reference.citation.form == "number"):
        return []
    # Parse only the files in which the words occur at all.
    words = title_key(piece.text).split()
    needle = "".join(words[:1] if reference.citation and reference.citation.form == "sign" else words)
    candidates = project.documents([path for path, text in texts.items() if needle and needle in text])
    return [each.path for each in candidates if _has_heading(each, reference)]


def _moved(project: Project, reference: Reference, old: str, new: str) -> bool:
    """Whether, while the cited file had the heading, the other file did not: a namesake is no move."""
    for old_data, new_data in project.repo.history.versions([old, new]):
        with suppress(UnreadableError):
            if old_data and _has_heading(Document(old, old_data), reference):
                return not new_data or not _has_heading(Document(new, new_data), reference)
    return False


def _has_heading(document: Document, reference: Reference) -> bool:
    return any(block.kind == "heading" for block in cited_blocks(document, reference))
