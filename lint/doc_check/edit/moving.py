"""Move lines of one document to other files, so that every link, import and citation still leads where it did."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from doc_check.core.errors import DocCheckError
from doc_check.core.findings import Edit
from doc_check.core.text import NEWLINE, bom_of, decode
from doc_check.edit.citations import MovedLine, Note, Repointer
from doc_check.edit.layout import Layout, Line, accompanied, definitions, files_by_line, text_of_line, tidied
from doc_check.edit.rebase import Splice, media_targets, rebased, rebased_destination, rebased_link, spliced
from doc_check.edit.writer.splice import edited
from doc_check.loading.import_attempts import as_import
from doc_check.markdown.document import Document
from doc_check.markdown.references.imports import at_words, spellings
from doc_check.markdown.references.shapes import has_file_name
from doc_check.project.project import Project


class Moved(NamedTuple):
    changes: dict[str, bytes]
    places: dict[int, MovedLine]  # by line of the source
    repointed: list[Note]
    left: list[Note]


def require_utf8(path: str, data: bytes) -> None:
    if b"\0" in data or data.decode("utf-8", "replace").encode() != data:
        raise DocCheckError(f"{path}: not UTF-8, so its text cannot be moved safely; save it as UTF-8")


def move(project: Project, source: Document, layout: Layout, levels: Mapping[int, int] | None = None) -> Moved:
    """The source becomes what `layout` gives it. Any other file keeps its text, and gets more at its end.

    `levels` has a new level for some headings, by line.
    """
    layout = accompanied(layout, definitions(source))
    places: dict[int, MovedLine] = {}
    for path in sorted(layout, key=lambda path: path != source.path):  # what the source only repeats is not at home
        layout[path] = tidied(source, layout[path])
        places |= _places(project, source, path, layout[path])
    repointer = Repointer(project, source, places)
    edits = []
    for citation in repointer.outside_citations():
        for splice in repointer.splices(citation, citation.source.path):
            edits.append(Edit(citation.source.path, citation.source.span(splice.start, splice.end), splice.text))
    changes = edited(project.repo, edits)
    splices = defaultdict(list)
    for path, splice in _own_splices(project, source, repointer, files_by_line(layout)):
        splices[path, source.line_at(splice.start)].append(splice)
    for path, items in layout.items():
        lines = []
        for item in items:
            if isinstance(item, str):
                lines.append(item)
                continue
            text = spliced(source.text, source.offset(item), source.offset(item + 1) - 1, splices[path, item])
            if levels and item in levels and path != source.path:
                text = "#" * levels[item] + text.lstrip(" ").lstrip("#")
            lines.append(text)
        if path == source.path:
            changes[path] = bom_of(source.data) + _extended(b"", lines, source)
        else:
            changes[path] = _extended(changes.get(path) or project.repo.read_if_present(path) or b"", lines, source)
    return Moved(changes, places, sorted(repointer.repointed), sorted(repointer.left))


def _extended(data: bytes, lines: list[str], source: Document) -> bytes:
    """With one blank line before the new ones, which end as the old ones do, or else as those of the source."""
    text = "".join(f"{line}\n" for line in lines)
    if old := decode(data):
        endings = len(old) - len(old.rstrip("\n"))
        text = "\n" * (2 - endings) + text
    if ending := NEWLINE.search((data or source.data).decode("latin-1")):
        text = text.replace("\n", ending[0])
    return data + text.encode()


def _places(project: Project, source: Document, path: str, items: list[Line]) -> dict[int, MovedLine]:
    kept = b""
    if path != source.path:
        kept = project.repo.read_if_present(path) or b""
        require_utf8(path, kept)
    lines = [text_of_line(source, item) for item in items]
    draft = Document(path, _extended(kept, lines, source))
    anchors = {heading.block.line: heading.anchor for heading in draft.headings}
    places = {}
    for line, item in enumerate(items, len(draft.lines) - len(items) + 1):
        if isinstance(item, int):
            places[item] = MovedLine(path, line, anchors.get(line, ""))
    return places


def _own_splices(
    project: Project, source: Document, repointer: Repointer, homes: dict[Line, list[str]]
) -> Iterator[tuple[str, Splice]]:
    """The changes to the source's own text, each with the file that it is made for."""
    for reference in project.references.of(source):
        target = project.resolver.target(reference)
        for home in homes[reference.span.line]:
            if target == source.path and (splices := repointer.splices(reference, home)):
                for splice in splices:
                    yield home, splice
            elif home != source.path and reference.kind == "link" and reference.fragment and target == home:
                yield home, Splice(reference.start, reference.end, "")
            elif home != source.path and reference.kind in ("link", "image"):
                yield home, rebased_link(reference, home)
    for start, end in media_targets(source):
        for home in homes[source.line_at(start)]:
            yield home, Splice(start, end, rebased_destination(source.text[start:end], source.path, home))
    for start, spelling in _imports(project, source):
        end = start + len(spelling.replace(" ", "\\ "))
        for home in homes[source.line_at(start)]:
            if home != source.path:
                yield home, Splice(start, end, as_import(rebased(spelling, source.path, home)))


def _imports(project: Project, source: Document) -> Iterator[tuple[int, str]]:
    """Where each import's path is written. One that is missing here may be on another machine."""
    resolved = {each.start: each.spelling for each in project.loader.imports(source)}
    for word in at_words(source):
        if word.start in resolved:
            yield word.start + 1, resolved[word.start]
        elif word.readings and word.place == "text":
            for spelling in spellings(word.readings[0])[-1:]:
                if has_file_name(spelling) or spelling.startswith(("./", "../")):
                    yield word.start + 1, spelling
