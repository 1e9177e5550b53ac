"""Where a reference leads today."""

import posixpath
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from doc_check.core import paths
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.refs.index import ReferenceIndex
from doc_check.refs.library import Library
from doc_check.refs.model import Reference
from doc_check.refs.sections import cited_blocks, title_key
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
        self._tree_places: dict[Reference, tuple[str, str] | None] = {}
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
        written, folder = reference.path, paths.parent(reference.source.path)
        if reference.kind in ("link", "image"):
            # Cursor follows a plain link from the root too.
            bases = [folder, ""] if reference.source.path.endswith(".mdc") else [folder]
            bases = bases[::-1] if reference.folder == "/" else bases
        elif reference.kind == "tree":
            place = self._tree_place(reference.group)
            if place is None:
                return []
            bases, written = [place[0]], written.removeprefix(place[1]).lstrip("/")
        else:
            bases = [*paths.lineage(folder), *self._stated_bases(reference)]
            if reference.folder:
                entered = (paths.join(base, reference.folder) for base in bases)
                bases = [*(base for base in entered if base is not None and base in self._repo.folders), *bases]
        joined = ((base, paths.join(base, written)) for base in dict.fromkeys(bases))
        return [Reading(base, path) for base, path in joined if path is not None]

    @cached_property
    def uses_mkdocs(self) -> bool:
        return bool(self._repo.ending_with("mkdocs.yml") or self._repo.ending_with("mkdocs.yaml"))

    def _by_short_name(self, reference: Reference) -> list[str]:
        if reference.kind in ("wiki", "relation"):
            return self._by_note_name(reference)
        if reference.kind in ("link", "image", "tree") or reference.path.startswith("../"):
            return []
        return self._repo.ending_with(posixpath.normpath(reference.path).lstrip("/"))

    def _by_note_name(self, reference: Reference) -> list[str]:
        """Wiki links name a note by its file name, with or without folders, or by its title or aliases."""
        found = self._repo.ending_with(reference.path) or self._repo.ending_with(f"{reference.path}.md")
        key = title_key(reference.path.removesuffix(".md"))
        if not found and (reference.kind == "wiki" or not paths.extension(reference.path)):
            found = self._notes_by_stem.get(key) or self._notes_by_title(paths.parent(reference.source.path)).get(
                key, []
            )
        return [path for path in found if paths.parent(path) == paths.parent(reference.source.path)] or found

    @cached_property
    def _notes_by_stem(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path in sorted(filter(paths.is_markdown, self._repo.files)):
            index[title_key(paths.name(path).rpartition(".")[0])].append(path)
        return index

    def _notes_by_title(self, folder: str) -> dict[str, list[str]]:
        top = folder.partition("/")[0]
        if top not in self._title_indexes:
            index = self._title_indexes[top] = defaultdict(list)
            for path in sorted(filter(paths.is_markdown, self._repo.files)):
                if paths.is_within(path, top) and (document := self._library.get(path)):
                    for key in {title_key(name) for name in _note_names(document)}:
                        index[key].append(path)
        return self._title_indexes[top]

    @cached_property
    def _title_indexes(self) -> dict[str, dict[str, list[str]]]:
        return {}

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

    def _tree_place(self, entries: list[Reference]) -> tuple[str, str] | None:
        """The folder that a tree is drawn from, and its top line when that only stands for the folder."""
        first = entries[0]
        if first not in self._tree_places:
            top = first.path.rstrip("/")
            has_top = len(entries) > 1 and all(paths.is_within(entry.path, top) for entry in entries[1:])
            bases = [*paths.lineage(paths.parent(first.source.path)), *self._stated_bases(first)]
            votes: Counter[str] = Counter()
            for entry in entries[:20]:
                name = entry.path.strip("/")
                votes.update(path[: -len(name)].rstrip("/") for path in self._repo.ending_with(name)[:50])
            places = [(base, "") for base in [*bases, *(base for base, _ in votes.most_common(3))]]
            places += [(base, top) for base in bases if has_top]
            scores = [self._tree_score(entries, *place) for place in places]
            self._tree_places[first] = places[scores.index(max(scores))] if max(scores) else None
        return self._tree_places[first]

    def _tree_score(self, entries: list[Reference], base: str, top: str) -> int:
        joined = (paths.join(base, entry.path.removeprefix(top).lstrip("/")) for entry in entries[bool(top) :])
        repo = self._repo
        return sum(
            2 if path in repo.files or path in repo.folders else repo.history.held(path) for path in joined if path
        )


def _note_names(document: Document) -> list[str]:
    fields = document.frontmatter.fields if document.frontmatter else []
    named = [field for field in fields if field.keys in (("title",), ("name",), ("aliases",), ("id",))]
    return [*(heading.title for heading in document.headings[:1]), *(v.text for field in named for v in field.values)]
