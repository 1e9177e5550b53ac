"""Where a reference leads today. Beyond what `places` finds, a wiki link may give a note's alias or title."""

from collections import defaultdict

from doc_check.core import paths
from doc_check.core.store import stored
from doc_check.files.library import Library
from doc_check.files.resolve import places
from doc_check.files.resolve.places import Reading
from doc_check.files.resolve.sections import cited_blocks, title_key
from doc_check.files.tree import Repo
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.markdown.references.model import Address, Reference

_ALIAS_KEYS = "name", "aliases", "id"


class Resolver:
    def __init__(self, repo: Repo, library: Library) -> None:
        self._repo = repo
        self._library = library

    def target(self, reference: Reference) -> str | None:
        """The real path of the one file or folder that the reference means. None when it is dead or ambiguous."""
        targets = self.targets(reference)
        if len(targets) == 1:
            return targets[0]
        return None

    def targets(self, reference: Reference) -> list[str]:
        return self.targets_of(reference.address)

    def targets_of(self, address: Address) -> list[str]:
        return self._repo.once(("targets", address), lambda: self._find_targets(address))

    def exact(self, reference: Reference) -> Reading | None:
        return places.exact(self._repo, reference.address)

    def readings(self, reference: Reference) -> list[Reading]:
        return places.readings(self._repo, reference.address)

    def section(self, reference: Reference) -> tuple[Document, list[Block]] | None:
        """For a reference to a section: its document, and the blocks there that it can mean."""
        target = self.target(reference) or ""
        if not reference.section or not paths.is_markdown(target):
            return None
        document = self._library.get(target)
        if not document:
            return None
        is_in_vault = places.vault_of(self._repo, reference.source.path) is not None
        return document, cited_blocks(document, reference, self.uses_mkdocs, is_in_vault)

    @property
    def uses_mkdocs(self) -> bool:
        return bool(self._repo.ending_with("mkdocs.yml") or self._repo.ending_with("mkdocs.yaml"))

    def _find_targets(self, address: Address) -> list[str]:
        found = places.matches(self._repo, address)
        if places.names_a_note(address):
            folder = paths.parent(address.source)
            if not found:
                top = folder.partition("/")[0]
                notes = self._repo.once(("notes by name", top), lambda: self._notes_by_name(top))
                found = notes.get(title_key(address.path.removesuffix(".md")), [])
            neighbours = [path for path in found if paths.parent(path) == folder]
            if neighbours:
                found = neighbours
        targets = set()
        for path in found:
            real = self._repo.find(path)
            if real is not None:
                targets.add(real)
        return sorted(targets)

    def _notes_by_name(self, top: str) -> dict[str, list[str]]:
        """A title costs a parse, so only the notes under the link's own top folder are asked for theirs."""
        by_stem, by_title = defaultdict(list), defaultdict(list)
        for path in self._repo.files:
            if not paths.is_markdown(path):
                continue
            by_stem[title_key(paths.name(path).rpartition(".")[0])].append(path)
            if paths.parent(path).partition("/")[0] == top and (note := self._library.get(path)):
                for key in _titles(note):
                    by_title[key].append(path)
        return by_title | by_stem


def aliases(note: Document, keys: tuple[str, ...] = _ALIAS_KEYS) -> list[str]:
    """The `title_key` of each name that the frontmatter gives a note."""
    names = []
    for key in keys:
        if note.frontmatter and (field := note.frontmatter.field(key)):
            for value in field.values:
                names.append(title_key(value.text))
    return names


@stored()
def _titles(note: Document) -> list[str]:
    titles = aliases(note, ("title", *_ALIAS_KEYS))
    if note.headings:
        titles.append(title_key(note.headings[0].title))
    return titles
