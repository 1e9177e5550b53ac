"""Whether a path that never existed still looks like this project's own."""

import re
from collections import defaultdict

from doc_check.core import paths
from doc_check.markdown.blocks import Block
from doc_check.markdown.document import Document
from doc_check.refs.extract.shapes import has_file_name, is_source
from doc_check.refs.extract.shell import made_names
from doc_check.refs.index import ReferenceIndex
from doc_check.refs.judge import conventions
from doc_check.refs.model import Reference
from doc_check.refs.resolve.resolver import Resolver
from doc_check.repo.tree import Repo

_ENOUGH_TO_JUDGE = 5  # paths in a document
_MOST_PEERS = 200
_ANY_PROJECT = re.compile(r"(?i)(?:project|app|repo|workspace)/?")


class Likeness:
    """Judges the references of one document by the company that they keep."""

    def __init__(self, repo: Repo, index: ReferenceIndex, resolver: Resolver, document: Document) -> None:
        self._repo = repo
        self._resolver = resolver
        self._document = document
        self._known: dict[Reference, bool] = {}
        self._our_trees: dict[Reference, bool] = {}  # by top entry
        self._made = {name for command in index.commands(document) for name in made_names(command)} - repo.folders
        references = [each for each in index.of(document) if each.path and not each.partial]
        self._peers: dict[Block | None, list[Reference]] = defaultdict(list)
        for reference in references:
            if series := _series(reference):
                self._peers[series].append(reference)
        files = {each.path: each for each in references if each.kind != "tree" and has_file_name(each.path)}
        self._files = [each for path, each in files.items() if "/" in path.lstrip("./") and not path.startswith("/")]
        self._known_files = sum(map(self._is_known, self._files))

    def evidence(self, reference: Reference) -> str | None:
        """What does exist and so makes the path look ours, for the message. None when nothing does."""
        path = reference.path.removeprefix("./").rstrip("/")
        if not self._made.isdisjoint(paths.lineage(path)):
            return None
        if reference.kind == "tree":
            top = reference.group[0]
            if top not in self._our_trees:
                self._our_trees[top] = self._is_our_tree(reference.group)
            return "the tree around it does" if self._our_trees[top] else None
        if reference.kind == "listing" or not self._speaks_of_this_project(reference):
            return None
        is_file = has_file_name(path) or paths.extension(path) in self._repo.extensions
        is_path = is_file or reference.path.endswith("/") or self._repo.ending_with(paths.name(path))
        if is_path and (folder := self._folder_of(reference)):
            return f"`{folder}/` does" if reference.kind != "argument" or is_source(path) else None
        if reference.kind == "script" and reference.path.startswith("./") and is_source(path):
            return "the command needs it"
        return self._evidence_for_name(reference) if paths.extension(path) in self._repo.extensions else None

    def _evidence_for_name(self, reference: Reference) -> str | None:
        """For a file whose folder is not written, or does not exist either."""
        path = reference.path.removeprefix("./")
        if not is_source(path) or reference.kind == "argument" or path.startswith(("/", ".")):
            return None
        peers = self._peers[_series(reference)][:_MOST_PEERS]
        peers = [each for each in peers if each.path != reference.path and is_source(each.path)]
        if len(peers) > 1 and (reference.kind != "prose" or _leads_its_block(reference)):
            return "the files listed with it do" if self._known_share(peers) > 0.6 else None
        # `utils.py` may be any project's, and `three.js` a library; a name of several words is somebody's own.
        own_name = "/" not in path and re.search(r"\w[_.-]\w+[_.-]\w", path) and paths.extension(path) != "js"
        if (
            own_name
            and reference.kind != "prose"
            and self._known_files
            and not conventions.is_reusable(self._document.path)
        ):
            return "the other files that this document names do"
        return None

    def _is_our_tree(self, entries: list[Reference]) -> bool:
        top = entries[0]
        is_generic = _ANY_PROJECT.fullmatch(top.path) or conventions.is_placeholder(top.path)
        if len(entries) < 3 or (is_generic and not self._repo.ending_with(top.path.rstrip("/"))):
            return False
        entries = entries[:_MOST_PEERS]
        if conventions.is_reusable(self._document.path):
            return self._known_share(entries) >= 0.75
        # Invented files often hang on a true skeleton of folders.
        folders = [each for each in entries if each.path.endswith("/")]
        return self._known_share(entries) >= 0.5 or (len(folders) > 2 and self._known_share(folders) == 1)

    def _speaks_of_this_project(self, reference: Reference) -> bool:
        known, total = self._known_files, len(self._files)
        if conventions.is_reusable(self._document.path):
            own_folder = paths.parent(self._document.path)
            return known >= max(2, total * 0.6) or paths.is_within(self._folder_of(reference) or "", own_folder)
        return total < _ENOUGH_TO_JUDGE or known >= total * 0.4

    def _folder_of(self, reference: Reference) -> str | None:
        """The deepest folder of the path as written that exists."""
        if reference.path.startswith("/"):
            return None
        found = []
        for base, path in self._resolver.readings(reference):
            folder = next(each for each in paths.lineage(paths.parent(path)) if each in self._repo.folders)
            if not paths.is_within(base, folder):
                found.append(folder)
        written = paths.parent(reference.path).removeprefix("./")
        if not found and written and is_source(reference.path) and not conventions.is_reusable(self._document.path):
            found = self._repo.ending_with(written)
            found = [each for each in found if (each, paths.extension(reference.path)) in self._repo.kinds_of_file]
        return max(found, key=len, default=None)

    def _is_known(self, reference: Reference) -> bool:
        if reference not in self._known:
            self._known[reference] = bool(self._resolver.targets(reference)) or any(
                self._repo.history.held(path) for _, path in self._resolver.readings(reference)
            )
        return self._known[reference]

    def _known_share(self, references: list[Reference]) -> float:
        return sum(map(self._is_known, references)) / len(references)


def _series(reference: Reference) -> Block | None:
    """The list or table in which the reference stands."""
    ancestors = reference.block.ancestors() if reference.block and not reference.is_example else ()
    return next((block for block in ancestors if block.kind in ("list", "table")), None)


def _leads_its_block(reference: Reference) -> bool:
    return reference.block is not None and reference.start - reference.block.start <= len("**")
