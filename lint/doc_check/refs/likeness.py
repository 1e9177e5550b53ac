"""Whether a path that never existed still looks like this project's own."""

from collections import defaultdict

from doc_check.core import paths
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.refs import conventions
from doc_check.refs.index import ReferenceIndex
from doc_check.refs.model import Reference
from doc_check.refs.resolver import Resolver
from doc_check.refs.shapes import has_file_name
from doc_check.refs.shell import made_names
from doc_check.repo.tree import Repo

_ENOUGH_TO_JUDGE = 5  # references in a document


class Likeness:
    """Judges the references of one document by the company that they keep."""

    def __init__(self, repo: Repo, index: ReferenceIndex, resolver: Resolver, document: Document) -> None:
        self._repo = repo
        self._resolver = resolver
        self._document = document
        references = [each for each in index.of(document) if each.path and not each.partial]
        self._made = {name for command in index.commands(document) for name in made_names(command)}
        self._peers: dict[Block | None, list[Reference]] = defaultdict(list)
        for reference in references:
            if series := _series(reference):
                self._peers[series].append(reference)
        files = [each for each in references if "/" in each.path.strip("/") and has_file_name(each.path)]
        self._named_files = {each.path: self._is_known(each) for each in files if each.kind != "tree"}

    def evidence(self, reference: Reference) -> str | None:
        """Why the path should exist, for the message; None when nothing says so."""
        path = reference.path.removeprefix("./").rstrip("/")
        if not self._made.isdisjoint(paths.lineage(path)):
            return None
        if reference.kind == "tree":
            trusted = len(reference.group) > 2 and self._live_share(reference.group) >= 0.5
            return "most of its tree does" if trusted and self._folder_of(reference) is not None else None
        if not self._speaks_of_this_project(reference):
            return None
        if (folder := self._folder_of(reference)) and (has_file_name(path) or reference.path.endswith("/")):
            return f"`{folder}/` does" if reference.kind != "argument" or self._is_source(path) else None
        if reference.kind == "script" and self._is_source(path) and reference.path.startswith("./"):
            return "the command needs it"
        peers = [each for each in self._peers[_series(reference)][:200] if each is not reference]
        same_kind = [each for each in peers if paths.extension(each.path) == paths.extension(path)]
        if self._is_source(path) and len(same_kind) > 1 and self._live_share(same_kind) > 0.6:
            return "the files listed with it do"
        return None

    def _speaks_of_this_project(self, reference: Reference) -> bool:
        known, total = sum(self._named_files.values()), len(self._named_files)
        if conventions.is_reusable(self._document.path):
            own_folder = paths.parent(self._document.path)
            return known >= max(2, total * 0.6) or paths.is_within(self._folder_of(reference) or "", own_folder)
        return total < _ENOUGH_TO_JUDGE or known >= total * 0.4

    def _folder_of(self, reference: Reference) -> str | None:
        """The deepest folder of the path as written that exists."""
        if reference.path.startswith("/") and reference.kind != "tree":
            return None
        found = []
        for base, path in self._resolver.readings(reference):
            folder = next(each for each in paths.lineage(paths.parent(path)) if each in self._repo.folders)
            if reference.kind == "tree" or not paths.is_within(base, folder):
                found.append(folder)
        return max(found, key=len, default=None)

    def _is_source(self, path: str) -> bool:
        return paths.extension(path) in conventions.SOURCE_EXTENSIONS

    def _is_known(self, reference: Reference) -> bool:
        if self._resolver.targets(reference):
            return True
        return any(self._repo.history.held(path) for _, path in self._resolver.readings(reference))

    def _live_share(self, references: list[Reference]) -> float:
        return sum(map(self._is_known, references[:200])) / len(references[:200])


def _series(reference: Reference) -> Block | None:
    """The list or table in which the reference stands."""
    ancestors = reference.block.ancestors() if reference.block and not reference.is_example else ()
    return next((block for block in ancestors if block.kind in ("list", "table")), None)
