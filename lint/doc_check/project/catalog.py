"""What each file is, from its name and from the evidence of the project."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from doc_check.core import paths
from doc_check.core.config.model import Config
from doc_check.core.kinds import FileKind, FileRole, RecordKind, classify, is_claude_memory, is_under, owner_of
from doc_check.files.library import Library
from doc_check.files.reference_index import ReferenceIndex
from doc_check.files.resolve.resolver import Resolver
from doc_check.files.tree import Repo
from doc_check.loading.agents import Agents
from doc_check.loading.visible import scalar
from doc_check.markdown.references.model import Reference
from doc_check.project import records
from doc_check.project.coverage import Coverage

# A tree diagram or a shell command names a document, but sends nobody to it.
_POINTERS = ("link", "wiki", "code", "prose", "at")
_LOADED_ROLES = (FileRole.INSTRUCTIONS, FileRole.RULE)
_PLAIN_ROLES = (FileRole.NOTE, FileRole.OTHER)
_OF_ONE_TASK = r"/(?:plans?|tasks?|specs?|epics?|prps?|tickets?)/"
_VENDORED = r"/(?:vendor(?:ed)?|(?:third|3rd)[_-]?party[^/]*|external[_-]docs)/"
_SAMPLE_PROJECT = r"/(?:examples?|samples?)/."
_TESTS = r"/_*tests?_*/.|/_*fixtures?_*/|/testdata/"
_MANIFESTS = (".gitignore", "package.json", "pyproject.toml", "Cargo.toml", "go.mod")


class Catalog:
    """Paths are real ones. References are read only when an answer depends on them."""

    def __init__(
        self, repo: Repo, config: Config, library: Library, agents: Agents, index: ReferenceIndex, resolver: Resolver
    ) -> None:
        self._repo = repo
        self._config = config
        self._library = library
        self._agents = agents
        self._index = index
        self._resolver = resolver
        self.coverage = Coverage(repo, config, agents)
        self._kinds: dict[str, FileKind] = {}

    def kind(self, path: str) -> FileKind:
        if path not in self._kinds:
            kind = self._unaided_kind(path)
            if kind.record is RecordKind.SHELVED and any(map(records.revives, self._pointers.get(path, []))):
                kind = kind._replace(record=None)
            # A task's paper names the code as it stood then. It is current only while something leads to it.
            is_paper = kind.role is FileRole.NOTE and not kind.record and is_under(_OF_ONE_TASK, path)
            if is_paper and not self.is_pointed_to(path) and path not in self.coverage.configured:
                kind = kind._replace(record=RecordKind.SHELVED)
            self._kinds[path] = kind
        return self._kinds[path]

    @cached_property
    def checked(self) -> set[str]:
        """The files whose findings can be errors. Test data is often broken on purpose; vendored code is foreign."""
        checked = set(self.coverage.checked)
        for path in checked.difference(self.coverage.configured, self._imported):
            owner = owner_of(path)
            if owner and (is_under(_VENDORED, owner) or (is_under(_TESTS, owner) and self._is_another_project(owner))):
                checked.remove(path)
        return checked

    @cached_property
    def followed(self) -> set[str]:
        """The documents that are covered only because the agent is pointed to them, or a symlink leads to them."""
        followed = set()
        for path in self.coverage.real_paths({*self._pointers, *self.coverage.aliases} - self.coverage.checked):
            if not is_under(_SAMPLE_PROJECT, path) and not is_under(_VENDORED, path) and self.kind(path).is_current:
                followed.add(path)
        return followed

    @cached_property
    def instructions(self) -> list[str]:
        """The files that some agent reads by itself, as instructions for this project."""
        found = []
        for path in self.coverage.checked:
            role = classify(self.coverage.aliases.get(path, path)).role
            if (role in _LOADED_ROLES or path in self._imported) and self._unaided_kind(path).is_current:
                found.append(path)
        return sorted(found)

    @cached_property
    def in_use(self) -> list[str]:
        """The documents that the agent imports or is pointed to, and the folders that its instructions name."""
        places = {*self._imported, *self._pointers}
        for reference in self._references_in(self.instructions):
            if reference.kind in _POINTERS and not paths.extension(reference.path):
                places.update(filter(self._repo.is_folder, self._resolver.targets(reference)))
        return sorted(places)

    def memories(self) -> dict[str, list[str]]:
        """The notes of each memory folder, by the path of its MEMORY.md, which may be missing."""
        notes: dict[str, list[str]] = {}
        for index, files in sorted(self.coverage.memory_files.items()):
            for path in sorted(self.checked.intersection(files)):
                if self._is_memory_note(path, index):
                    notes.setdefault(index, []).append(path)
        return notes

    def is_reachable(self, path: str) -> bool:
        """Whether any chain of references leads to the file or folder, from a file that an agent loads or lists."""
        return path in self._reachable

    def is_pointed_to(self, path: str) -> bool:
        """Whether it is imported, or named at all outside listings."""
        return path in self._pointers or path in self._imported

    def is_sent_to(self, path: str) -> bool:
        """Whether the instructions, or a note that they point to, lead the agent to the document."""
        if path.endswith("/AGENTS.md") and not self._guided_folders.isdisjoint(paths.lineage(paths.parent(path))[1:]):
            return True
        return self._is_told_to_read(path)

    def _is_told_to_read(self, path: str) -> bool:
        for pointer in self._pointers.get(path, []):
            # A bare name may stand for any file so named, as in "AGENTS.md is for Codex".
            is_order = pointer.kind == "link" or "/" in pointer.path or records.sends_reader(pointer)
            if is_order and pointer.source.path != path:
                return True
        return False

    @cached_property
    def _guided_folders(self) -> set[str]:
        """Those for which Claude Code reads a file that speaks of the AGENTS.md of each folder below."""
        folders = set()
        for path in self.instructions:
            guide = self._library.get(path)
            is_read = path in self._agents.claude.everything.seen or self._is_told_to_read(path)
            if guide and is_read and records.speaks_of_nested_guides(guide):
                folders.add(owner_of(self._imported.get(path, path)).rstrip("/"))
        return folders

    def _unaided_kind(self, path: str) -> FileKind:
        """The kind that the file has if nothing sends the agent to it."""
        kind = classify(self.coverage.aliases.get(path, path))
        summary = self._config.summary
        if self._config.history.match(path) or (summary and (path == summary.output or summary.sources.match(path))):
            return kind._replace(record=RecordKind.LOG)
        if kind.is_entry_point:
            return kind._replace(is_template=kind.is_template or self._is_another_project(owner_of(path)))
        if path in self._imported and kind.record is not RecordKind.LOG:
            return FileKind(kind.role, kind.agent, kind.is_checked)
        if kind.record or kind.is_template or kind.role is FileRole.SKILL_PAGE or not paths.is_markdown(path):
            return kind
        document = self._library.skim(path)
        if document and records.record_by_text(document):
            return kind._replace(record=RecordKind(records.record_by_text(document)))
        return kind

    def _is_another_project(self, owner: str) -> bool:
        """`src/templates` may be one more module, so the folder must look like a root, or hold no code."""
        if classify(f"{owner}CLAUDE.md").is_template:
            return True
        is_template = is_under("/templates?/", owner)
        if not is_template and not is_under(_TESTS, owner):
            return False
        # Among tests a manifest proves nothing, since a suite of browser tests often has its own.
        if is_template and any(self._repo.is_file(owner + name) for name in _MANIFESTS):
            return True
        return self._repo.is_folder(f"{owner}.claude") or all(map(paths.is_markdown, self._repo.walk(owner[:-1])))

    def _is_memory_note(self, path: str, index: str) -> bool:
        """A MEMORY.md may be about the heap, and one at the root stands among unrelated files."""
        if classify(path).role not in _PLAIN_ROLES or classify(path).is_template or paths.name(path) == "README.md":
            return False
        if is_claude_memory(index) or "memor" in paths.name(paths.parent(index)).lower():
            return True
        document = self._library.get(path)
        return bool(document and scalar(document, "name") and scalar(document, "description"))

    @cached_property
    def _imported(self) -> dict[str, str]:
        """What an agent imports or is set to load by name, each with the file where that starts, if that is current."""
        imported: dict[str, str] = {}
        for agent in self._agents:
            for file in agent.everything.files:
                start = file.imported_by or file.path
                if file.hops > 1:
                    start = imported.get(self._repo.real(start) or "", "")
                if start and classify(start).is_current and (file.imported_by or not classify(start).is_checked):
                    imported.setdefault(file.document.path, start)
        return imported

    @cached_property
    def _pointers(self) -> dict[str, list[Reference]]:
        """The Markdown that the instructions name, and that their notes name. Text that a split moves still counts."""
        pointers: dict[str, list[Reference]] = {}
        self._add_pointers(pointers, self.instructions)
        for path in sorted(self.coverage.checked.intersection(pointers).difference(self.instructions)):
            kind = self._unaided_kind(path)
            if kind.role in _PLAIN_ROLES and kind.is_current and not kind.is_reusable:
                self._add_pointers(pointers, [path])
        return pointers

    def _add_pointers(self, pointers: dict[str, list[Reference]], files: list[str]) -> None:
        for reference in self._references_in(files):
            if reference.kind in _POINTERS and reference.may_name_a_document and not reference.is_example:
                target = self._resolver.target(reference)
                if target in self._repo.files and paths.is_markdown(target):
                    pointers.setdefault(target, []).append(reference)

    @cached_property
    def _reachable(self) -> set[str]:
        pending = []
        for path in self.checked:
            if self.kind(path).is_entry_point or path in self._imported:
                pending.append(path)
        reached = set(pending)
        while pending:
            for reference in self._references_in([pending.pop()]):
                for target in set(self._resolver.targets(reference)) - reached:
                    reached.add(target)
                    if paths.is_markdown(target) and not self.kind(target).is_history:
                        pending.append(target)
        return reached

    def _references_in(self, files: Iterable[str]) -> Iterator[Reference]:
        for path in files:
            if document := self._library.get(path):
                yield from self._index.of(document)
