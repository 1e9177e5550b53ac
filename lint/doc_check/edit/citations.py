"""Repoint the references to sections that move."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from doc_check.core import paths
from doc_check.edit.rebase import Splice
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from doc_check.refs.model import Reference
from doc_check.refs.resolve.sections import title_key
from doc_check.refs.resolve.spelling import respelled
from doc_check.repo.search import files_containing

_SHORTEST_QUOTE = 20  # characters; fewer could match by chance


class Place(NamedTuple):
    """Where a line is after the move."""

    path: str
    line: int
    anchor: str = ""  # for a heading whose anchor changes, since repeated titles are numbered per file


class Note(NamedTuple):
    """A citation, where it stood before the move, and what became of it."""

    path: str
    line: int
    text: str
    at_risk: bool = False  # it may no longer hold


class Repointer:
    def __init__(self, project: Project, source: Document, places: Mapping[int, Place]) -> None:
        self._project = project
        self._source = source
        self._places = places
        self.repointed: set[Note] = set()
        self.left: set[Note] = set()

    def outside_citations(self) -> Iterator[Reference]:
        """The references to a part of a file with the source's name, in all other files."""
        project, name = self._project, paths.name(self._source.path)
        named = set(files_containing(project.repo, [name.rpartition(".")[0] or name]))
        summary = project.config.summary
        named -= {self._source.path, summary.output if summary else ""}
        documents = project.documents([path for path in project.markdown if path in named])
        references = [each for document in documents for each in project.references.of(document)]
        for each in [*references, *project.references.in_code()]:
            if (each.fragment or each.citation or each.lines) and not project.is_excluded(each.source.path):
                if project.resolver.target(each) == self._source.path:
                    yield each
                elif paths.name(each.path) == name and not each.lines:
                    ambiguous = self._source.path in project.resolver.targets(each)
                    self._leave(each, f"{'perhaps ' * ambiguous}another {name}", ambiguous)

    def splices(self, reference: Reference, home: str) -> list[Splice]:
        """The changes to a reference to the source that will stand in `home`. None, unless the target is certain."""
        if reference.lines:
            self._leave(reference, "a line number")
        found = self._project.resolver.section(reference)
        blocks = found[1] if found else []
        files = {self._places[block.line].path for block in blocks}
        files = files or self._files_quoting(reference)
        if not files:
            return []
        if len(files) > 1:
            self._leave(reference, f"it fits sections in {' and '.join(sorted(files))}")
            return []
        target = files.pop()
        splices = self._new_anchor(reference, blocks[0]) if blocks else []
        if target == self._source.path and not splices:
            return []
        text = self._new_path(reference, home, target)
        if text is None:
            self._leave(reference, f"the section is now in {target}")
            return []
        self.repointed.add(_note(reference, f"now {target}"))
        return [Splice(reference.start, reference.end, text), *splices, *_new_label(reference, target)]

    def _files_quoting(self, reference: Reference) -> set[str]:
        """Quotation marks may hold some of the text, and not a title."""
        cited = title_key(reference.citation.title.text) if reference.citation else ""
        return {path for path, text in self._words.items() if cited in text} if len(cited) > _SHORTEST_QUOTE else set()

    @cached_property
    def _words(self) -> dict[str, str]:
        lines = defaultdict(list)
        for line, place in self._places.items():
            lines[place.path].append(self._source.line_text(line))
        return {path: title_key("\n".join(texts)) for path, texts in lines.items()}

    def _new_path(self, reference: Reference, home: str, target: str) -> str | None:
        if reference.kind == "link":
            return "" if home == target and reference.fragment else respelled(reference, paths.parent(home), target)
        # The path after `@` is an import too, and a file that is not UTF-8 has no reliable offsets.
        if reference.kind == "at" or "\ufffd" in reference.source.text:
            return None
        reading = self._project.resolver.exact(reference)
        base = reading.base if reading and paths.is_within(home, reading.base) else ""
        return respelled(reference, base, target)

    def _new_anchor(self, reference: Reference, block: Block) -> list[Splice]:
        fragment, anchor = reference.fragment, self._places[block.line].anchor
        return [Splice(fragment.start, fragment.end, anchor)] if fragment and anchor else []

    def _leave(self, reference: Reference, why: str, at_risk: bool = True) -> None:
        self.left.add(_note(reference, why)._replace(at_risk=at_risk))


def _note(reference: Reference, remark: str) -> Note:
    cited = reference.path + (f"#{reference.fragment.text}" if reference.fragment else "")
    cited += f":{reference.lines.text}" if reference.lines else ""
    cited += f' "{reference.citation.title.text}"' if reference.citation else ""
    return Note(reference.source.path, reference.span.line, f"{cited} ({remark})")


def _new_label(link: Reference, target: str) -> list[Splice]:
    """`[CLAUDE.md](CLAUDE.md#style)` must not go on showing the old name."""
    for inline in link.block.inlines if link.block and link.path and link.kind == "link" else ():
        if inline.destination and inline.destination[0] == link.start:
            for old in link.path, paths.name(link.path):
                at = link.source.text.find(old, inline.start, link.start)
                if at >= 0 and link.source.text[at - 1] != "/":
                    return [Splice(at, at + len(old), target if "/" in old else paths.name(target))]
    return []
