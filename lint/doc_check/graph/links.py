"""How documents link to each other, and which replace which."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.config.model import GraphSettings
from doc_check.core.store import stored
from doc_check.files.reference_index import references_of
from doc_check.graph.description import stated
from doc_check.markdown.document import Document
from doc_check.project.project import Project

SUPERSEDES = "supersedes"
_SUPERSEDED_BY = ("superseded-by", "superseded_by")
_IN_TEXT = ("link", "wiki", "relation", "at", "code", "prose")  # the other kinds are pictures, diagrams and commands


class Link(NamedTuple):
    """One place where a document leads to another."""

    source: str
    target: str
    kind: str  # "import", "reference" or "relation"
    relation: str  # the frontmatter key, for the kind "relation"
    start: int  # offsets in the source's text
    end: int


class Replacement(NamedTuple):
    """A statement in frontmatter that one document takes the place of another."""

    old: str
    new: str
    stated_in: str  # one of the two
    start: int  # offsets in that document's text
    end: int


class GraphView:
    """All the project's Markdown counts, whichever files a run covers."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._loaded = {file.document.path for file in project.loader.everything.files}
        self._successors: dict[str, set[str]] = defaultdict(set)
        self.replacements: list[Replacement] = []
        for path in project.markdown:
            # Parsing is the slow part, and few documents need it.
            if b"supersede" in (project.repo.content(path) or b"").lower() and (document := project.library.get(path)):
                self._read_succession(document)

    def links(self, document: Document) -> list[Link]:
        """Its imports, references and relations that lead to another document."""
        project, path, found = self._project, document.path, []
        for each in project.loader.imports(document):
            target = project.repo.real(each.target)
            # Where the agent does not follow it by itself, `@path` only points the way.
            kind = "reference"
            if {path, target} <= self._loaded:
                kind = "import"
            found.append(Link(path, target or "", kind, "", each.start + 1, each.start + 1 + len(each.spelling)))
        for reference in project.references.of(document):
            if reference.kind in _IN_TEXT and not reference.is_example and not reference.partial:
                target = project.resolver.target(reference)
                if reference.kind == "link" and target is not None and target in project.repo.folders:
                    target = self._page_of(target)
                kind = "relation" if reference.relation else "reference"
                found.append(Link(path, target or "", kind, reference.relation, reference.start, reference.end))
        by_start: dict[int, Link] = {}
        for link in found:
            if link.target not in ("", path) and (paths.is_markdown(link.target) or project.covers(link.target)):
                by_start.setdefault(link.start, link)
        return list(by_start.values())

    @cached_property
    def sources(self) -> defaultdict[str, set[str]]:
        """For each document, those that link to it."""
        found = defaultdict(set)
        for document in self._project.documents(sorted({*self._project.markdown, *self._project.corpus})):
            for link in self.links(document):
                found[link.target].add(link.source)
        return found

    def reason_to_stand_alone(self, path: str) -> str:
        """Why the file needs no link, or "" when it does need one."""
        for reason, globs in (self._project.config.graph or GraphSettings()).standalone.items():
            if globs.match(path):
                return reason
        if path in self._loaded or self._project.kind(path).is_entry_point:
            return "the agent finds it by itself"
        return ""

    def orphans(self, files: Iterable[str]) -> set[str]:
        """Those of the files that have no link in either direction, and no reason to stand alone."""
        found = set()
        needing_links = [path for path in files if not self.reason_to_stand_alone(path)]
        for document in self._project.documents(needing_links):
            if not self.links(document) and not self.sources[document.path]:
                found.add(document.path)
        return found

    def is_superseded(self, path: str) -> bool:
        """Whether its own frontmatter, or another document's, says that it no longer holds."""
        return path in self._successors

    def successors(self, path: str) -> set[str]:
        """The documents that replace it, those that replace them, and so on."""
        found, pending = {path}, [path]
        while pending:
            fresh = self._successors.get(pending.pop(), set()) - found
            found |= fresh
            pending += fresh
        return found - {path}

    def latest(self, path: str) -> list[str]:
        """The successors that hold today, or all of them when none does."""
        successors = sorted(self.successors(path))
        live = [each for each in successors if not self.is_superseded(each)]
        return live or successors

    def _page_of(self, folder: str) -> str | None:
        for name in paths.FOLDER_PAGES:
            if page := self._project.repo.find(paths.child(folder, name)):
                return page
        return None

    def _read_succession(self, document: Document) -> None:
        path = document.path
        if _says_superseded(document):
            self._successors.setdefault(path, set())
        for reference in references_of(document, SUPERSEDES, *_SUPERSEDED_BY):
            other = self._project.resolver.target(reference)
            if not other or other == path:
                continue
            if reference.relation in _SUPERSEDED_BY:
                old, new = path, other
            elif reference.relation == SUPERSEDES and not reference.fragment:  # `old.md#limits` leaves the rest live
                old, new = other, path
            else:
                continue
            self._successors[old].add(new)
            self.replacements.append(Replacement(old, new, path, reference.start, reference.end))


@stored()
def _says_superseded(document: Document) -> bool:
    """Decision records write `superseded by ADR-7`."""
    return stated(document, "status").lower().startswith("superseded")
