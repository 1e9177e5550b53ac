"""Where a reference leads today."""

import posixpath
from functools import cached_property
from typing import NamedTuple

from doc_check.core import paths
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.refs.index import ReferenceIndex
from doc_check.refs.library import Library
from doc_check.refs.model import Reference
from doc_check.refs.resolve.notes import Notes
from doc_check.refs.resolve.sections import cited_blocks
from doc_check.refs.resolve.tree_places import TreePlace, place_tree
from doc_check.repo.tree import Repo


class Reading(NamedTuple):
    """One way to read a reference: the folder it starts from, and the project path that this gives."""

    base: str
    path: str


class Resolver:
    def __init__(self, repo: Repo, library: Library, index: ReferenceIndex) -> None:
        self._repo = repo
        self._library = library
        self._index = index
        self._notes = Notes(repo, library)
        self._tree_places: dict[Reference, TreePlace | None] = {}
        self._stated: dict[Block, list[str]] = {}
        self._targets: dict[Reference, list[str]] = {}

    def target(self, reference: Reference) -> str | None:
        """The real path of the one file or folder that the reference means. None when it is dead or ambiguous."""
        targets = self.targets(reference)
        return targets[0] if len(targets) == 1 else None

    def targets(self, reference: Reference) -> list[str]:
        if reference not in self._targets:
            exact = self.exact(reference)
            found = [self._repo.find(exact.path)] if exact else map(self._repo.find, self._by_short_name(reference))
            self._targets[reference] = sorted({path for path in found if path is not None})
        return self._targets[reference]

    def exact(self, reference: Reference) -> Reading | None:
        """The reading that exists, when the reference is a whole path from a known base."""
        return next(
            (reading for reading in self.readings(reference) if self._repo.find(reading.path) is not None), None
        )

    def section(self, reference: Reference) -> tuple[Document, list[Block]] | None:
        """For a reference to a section: its document, and the blocks there that it can mean."""
        target = self.target(reference) if reference.fragment or reference.citation else None
        if not target or not paths.is_markdown(target):
            return None
        # "AGENTS.md § Tests" may mean the nearest such file, or the one at the root.
        candidates = dict.fromkeys(
            [target, *(path for _, path in self.readings(reference) if self._repo.is_file(path))]
        )
        documents = [document for path in candidates if (document := self._library.get(path))]
        found = [(document, cited_blocks(document, reference, self.uses_mkdocs)) for document in documents]
        return next((each for each in found if each[1]), found[0] if found else None)

    def readings(self, reference: Reference) -> list[Reading]:
        """The likeliest first. Empty for a path that leaves the project."""
        if not reference.path:
            return [Reading("", reference.source.path)]
        if reference.kind == "tree":
            return self._tree_reading(reference)
        joined = ((base, paths.join(base, reference.path)) for base in dict.fromkeys(self._bases(reference)))
        return [Reading(base, path) for base, path in joined if path is not None]

    @cached_property
    def uses_mkdocs(self) -> bool:
        return bool(self._repo.ending_with("mkdocs.yml") or self._repo.ending_with("mkdocs.yaml"))

    def _bases(self, reference: Reference) -> list[str]:
        folder = paths.parent(reference.source.path)
        if reference.kind in ("link", "image"):
            if reference.folder == "/":
                return ["", folder]
            # Cursor follows a plain link from the root too.
            return [folder, ""] if reference.source.path.endswith(".mdc") else [folder]
        bases = [*paths.lineage(folder), *self._stated_bases(reference)]
        entered = (paths.join(base, reference.folder) for base in bases if reference.folder)
        return [*(base for base in entered if base is not None and base in self._repo.folders), *bases]

    def _by_short_name(self, reference: Reference) -> list[str]:
        if reference.kind == "wiki" or (reference.kind == "relation" and not paths.extension(reference.path)):
            return self._notes.named(reference.path, paths.parent(reference.source.path))
        if reference.kind in ("link", "image", "tree") or reference.path.startswith("../"):
            return []
        return self._repo.ending_with(posixpath.normpath(reference.path).lstrip("/"))

    def _stated_bases(self, reference: Reference) -> list[str]:
        """Folders that the text around it names: in its own block, a parent list item, a lead-in or a heading."""
        document, block = reference.source, reference.block
        if not isinstance(document, Document) or block is None:
            return []
        if block not in self._stated:
            lineage = paths.lineage(paths.parent(document.path))
            self._stated[block] = [
                folder
                for introducer in self._index.introducers(document, block)
                for named in self._index.in_block(document, introducer)
                if named.kind in ("code", "prose", "link") and (folder := self._named_folder(named, lineage))
            ][:8]
        return self._stated[block]

    def _named_folder(self, reference: Reference, bases: list[str]) -> str | None:
        joined = (paths.join(base, reference.path) for base in bases)
        folders = [path for path in joined if path in self._repo.folders][:1]
        folders = folders or [path for path in self._by_short_name(reference) if path in self._repo.folders]
        return folders[0] if len(folders) == 1 else None

    def _tree_reading(self, entry: Reference) -> list[Reading]:
        first = entry.group[0]
        if first not in self._tree_places:
            self._tree_places[first] = place_tree(self._repo, entry.group, self._bases(first))
        place = self._tree_places[first]
        return [Reading(place.base, path)] if place and (path := place.path_of(entry)) is not None else []
