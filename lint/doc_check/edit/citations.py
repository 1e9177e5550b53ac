"""Repoint the links, citations and quotations whose text moves."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

from doc_check.core import paths
from doc_check.edit.rebase import Splice
from doc_check.files.resolve.spelling import as_destination, relabelled, respelled
from doc_check.files.search import files_containing
from doc_check.markdown.document import Document
from doc_check.markdown.prose.quotations import Wording, quotations_of
from doc_check.markdown.references.model import Reference
from doc_check.markdown.slugs import anchor_key
from doc_check.project.project import Project

_LONGEST_MERE_TITLE = 20  # characters; a cited title that is no longer could match some text by chance


class MovedLine(NamedTuple):
    """Where a line is after the move."""

    path: str
    line: int
    anchor: str  # of a heading; it may be a new one, since repeated titles are numbered per file


class Note(NamedTuple):
    """A citation, where it stood before the move, and what became of it."""

    path: str
    line: int
    text: str


class Repointer:
    def __init__(self, project: Project, source: Document, places: Mapping[int, MovedLine]) -> None:
        self._project = project
        self._source = source
        self._places = places
        self._anchors = {heading.block.line: heading.anchor for heading in source.headings}
        self._is_emptied = all(place.path != source.path for place in places.values())
        self.repointed: set[Note] = set()
        self.left: set[Note] = set()

    def outside_citations(self) -> list[Reference]:
        """The references to the source from all other files. Notes those that look like one and cannot be followed."""
        project, source = self._project, self._source.path
        names = {paths.name(source)}
        for path in filter(paths.is_markdown, project.repo.files):
            if project.repo.real(path) == source:  # a symlink
                names.add(paths.name(path))
        files = self._files_naming(names)
        references = list(project.references.in_code())
        for document in project.documents(sorted(files.intersection(project.markdown))):
            references += project.references.of(document)
        references = [each for each in references if not project.is_excluded(each.source.path)]
        self._leave_unread_anchors(names, files, references)
        found = []
        for each in references:
            if project.resolver.target(each) == source:
                found.append(each)
            elif paths.name(each.path) in names and each.section:
                self.left.add(_note(each, f"it may mean another {paths.name(each.path)}"))
        return found

    def splices(self, reference: Reference, home: str) -> list[Splice]:
        """The changes to a reference to the source that will stand in `home`. None, unless the target is certain."""
        if reference.lines:
            self.left.add(_note(reference, "a line number"))
        lines = [line for line in self._cited_lines(reference) if line in self._places]
        files = sorted({self._places[line].path for line in lines})
        if not files:
            return []
        target, anchor, splices = files[0], self._places[lines[0]].anchor, []
        if reference.fragment and anchor and anchor != self._anchors.get(lines[0]):
            splices.append(Splice(reference.fragment.start, reference.fragment.end, anchor))
        if files == [self._source.path] and not splices:
            return []
        text = self._new_path(reference, home, target)
        if text is None or len(files) > 1:
            self.left.add(_note(reference, f"the text is now in {' and '.join(files)}"))
            return []
        self.repointed.add(_note(reference, f"now {target}"))
        # `[CLAUDE.md](CLAUDE.md#style)` must not go on showing the old name.
        if text and reference.path and (label := relabelled(reference, text, self._source.path, target)):
            splices.append(Splice(label.start, label.end, label.text))
        return [Splice(reference.start, reference.end, text), *splices]

    def _files_naming(self, names: set[str]) -> set[str]:
        project = self._project
        stems = set(map(paths.without_markdown_suffix, names))
        spellings = {*stems, *map(as_destination, stems), *map(quote, stems)}
        found = set(files_containing(project.repo, spellings))
        # The agent loads some files that git ignores, and the search does not see those.
        for document in project.documents(project.corpus):
            if any(spelling in document.text for spelling in spellings):
                found.add(document.path)
        if project.config.summary:
            found.discard(project.config.summary.output)
        return found - {self._source.path}

    def _leave_unread_anchors(self, names: set[str], files: set[str], references: list[Reference]) -> None:
        """`CLAUDE.md#style` in a URL, a program's string, an excluded file or a page that is not Markdown."""
        read = set()
        for each in references:
            if each.fragment:
                read.add((each.source.path, each.fragment.start))
        any_name = "|".join(re.escape(as_destination(name)) for name in names)
        for path in files:
            text = self._project.repo.text(path) or ""
            for match in re.finditer(rf"(?<![\w.-])(?:{any_name})#([\w%-]+)", text):
                block = self._source.anchors.get(anchor_key(unquote(match[1])))
                place = block and self._places.get(block.line)
                if place and place.path != self._source.path and (path, match.start(1)) not in read:
                    remark = f"{match[0]} (if it means this file, the section is now in {place.path})"
                    self.left.add(Note(path, text.count("\n", 0, match.start()) + 1, remark))

    def _cited_lines(self, reference: Reference) -> list[int]:
        """Where each section starts that it may mean, or else the lines that it quotes."""
        section = self._project.resolver.section(reference)
        if section and section[0].path == self._source.path and section[1]:
            return [block.line for block in section[1]]
        if self._is_emptied:
            return list(self._places)
        lines: list[int] = []
        for quotation in self._quotations(reference):
            found = self._wording_for(reference).find(quotation) or range(0)
            lines += [line for line in found if self._source.line_text(line).strip()]
        return lines

    def _quotations(self, reference: Reference) -> list[str]:
        document, citation = reference.source, reference.citation
        if self._project.is_history(document.path):  # a record quotes what the file said then
            return []
        if citation and len(citation.title.text) > _LONGEST_MERE_TITLE:
            return [citation.title.text]
        if isinstance(document, Document) and reference.block:
            return [each.text for each in quotations_of(document, reference.block, reference.start, reference.end)]
        return []

    def _wording_for(self, reference: Reference) -> Wording:
        """A quotation within the source must not find itself."""
        if reference.source is not self._source or not reference.block:
            return self._wording
        lines = list(self._source.lines)
        for line in range(reference.block.line, reference.block.end_line + 1):
            lines[line - 1] = ""
        return Wording("\n".join(lines))

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self._source.text)

    def _new_path(self, reference: Reference, home: str, target: str) -> str | None:
        if reference.kind == "link" and reference.fragment and home == target:
            return ""
        if reference.kind == "link":
            return respelled(reference, paths.parent(home), target)
        # The path after `@` is an import too, and a file that is not UTF-8 may need the new name in its own encoding.
        if reference.kind == "at" or "\ufffd" in reference.source.text:
            return None
        reading = self._project.resolver.exact(reference)
        if reading and paths.is_within(home, reading.base):
            return respelled(reference, reading.base, target)
        return respelled(reference, "", target)


def _note(reference: Reference, remark: str) -> Note:
    cited = reference.path
    if reference.fragment:
        cited += f"#{reference.fragment.text}"
    if reference.citation:
        cited += f' "{reference.citation.title.text}"'
    return Note(reference.source.path, reference.span.line, f"{cited} ({remark})")
