"""Where a heading went, once its file no longer has it."""

from contextlib import suppress

from doc_check.core import paths
from doc_check.core.errors import UnreadableError
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.refs.model import Reference
from doc_check.refs.resolve.sections import cited_blocks, title_key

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
    moves, agent_files = {}, set(project.corpus)
    for reference, target in broken:
        homes = _homes(project, reference, texts)
        moved = len(homes) == 1 and _moved(project, reference, target.path, homes[0])
        # With no proof, a namesake is worth a mention only among the agent files or beside the cited one.
        near = [path for path in homes if path in agent_files or paths.parent(path) == paths.parent(target.path)]
        moves[reference] = homes if moved else near, moved
    return moves


def _homes(project: Project, reference: Reference, texts: dict[str, str]) -> list[str]:
    piece = reference.fragment or (reference.citation and reference.citation.title)
    if not piece or (reference.citation and reference.citation.form == "number"):
        return []
    # Parse only the files in which the words occur at all.
    words = title_key(piece.text).split()
    needle = "".join(words[:1] if reference.citation and reference.citation.form == "sign" else words)
    candidates = project.documents([path for path, text in texts.items() if needle and needle in text])
    return [each.path for each in candidates if _heading(each, reference)]


def _moved(project: Project, reference: Reference, old: str, new: str) -> bool:
    """Whether the other file gained the heading after the cited one last had it, and most of the text under it too."""
    for old_data, new_data in project.repo.history.versions([old, new]):
        with suppress(UnreadableError):
            if old_data and (heading := _heading(before := Document(old, old_data), reference)):
                if new_data and _heading(Document(new, new_data), reference):
                    return False
                now = project.library.open(new)
                then, today = _words_under(before, heading), _words_under(now, _heading(now, reference) or heading)
                return len(then & today) * 2 >= len(then)
    return False


def _heading(document: Document, reference: Reference) -> Block | None:
    return next((block for block in cited_blocks(document, reference) if block.kind == "heading"), None)


def _words_under(document: Document, heading: Block) -> set[str]:
    later = (each.block for each in document.headings if each.block.start > heading.start)
    end = next((block.start for block in later if block.level <= heading.level), len(document.text))
    return set(title_key(document.text[heading.end : end]).split())
