"""One snapshot of a project."""

from functools import cached_property

from doc_check.config.load import OWN_FILE, PYPROJECT, find_config, parse_config
from doc_check.config.model import Config
from doc_check.core import paths
from doc_check.kinds import FileKind, RecordKind, classify
from doc_check.loading.loader import Loader
from doc_check.markdown.document import Document
from doc_check.project import defaults
from doc_check.refs.index import ReferenceIndex
from doc_check.refs.judge.verdicts import Judge
from doc_check.refs.library import Library
from doc_check.refs.resolve.resolver import Resolver
from doc_check.repo.location import Location
from doc_check.repo.tree import Overlay, Repo


class Project:
    def __init__(self, repo: Repo, config: Config, earlier: "Project | None" = None) -> None:
        self.repo = repo
        self.config = config
        self.library: Library = Library(repo, earlier.library if earlier else None)
        self.loader = Loader(repo, self.library)
        relations = config.graph.relations if config.graph else None
        self.references: ReferenceIndex = ReferenceIndex(repo, relations, earlier.references if earlier else None)
        self.resolver = Resolver(repo, self.library, self.references)
        self.judge = Judge(repo, self.references, self.resolver, config.registered)

    @staticmethod
    def open(
        location: Location,
        config_file: str | None = None,
        overlay: Overlay | None = None,
        earlier: "Project | None" = None,
    ) -> "Project":
        """`earlier`, an older snapshot, saves parsing the documents that have not changed."""
        return Project.of(Repo(location, overlay), config_file, earlier)

    @staticmethod
    def of(repo: Repo, config_file: str | None = None, earlier: "Project | None" = None) -> "Project":
        if config_file:
            return Project(repo, parse_config(*repo.location.read_argument(config_file)), earlier)
        return Project(repo, find_config(repo.read_if_present), earlier)

    def with_changes(self, changes: Overlay) -> "Project":
        """The project as it would be after `changes`. Nothing is written."""
        repo = self.repo.with_changes(changes)
        source = self.config.source
        reconfigured = source.path in changes if source else OWN_FILE in changes or PYPROJECT in changes
        return Project(repo, find_config(repo.read_if_present) if reconfigured else self.config, self)

    @cached_property
    def markdown(self) -> list[str]:
        """All the project's Markdown, by real path."""
        return self._real_paths({path for path in self.repo.files if paths.is_markdown(path)} | set(self.corpus))

    @cached_property
    def corpus(self) -> list[str]:
        """The files that a plain `doc-check` covers, by real path."""
        config, markdown = self.config, [path for path in self.repo.files if paths.is_markdown(path)]
        found = {path for path in self.repo.files if classify(path).is_checked}
        memories = {paths.parent(path) for path in markdown if paths.name(path) == "MEMORY.md"}
        globs = [config.include, *(index.covers for index in config.indexes)]
        globs += [config.summary.sources] if config.summary else []
        for path in markdown:
            folders = paths.lineage(paths.parent(path))
            # A MEMORY.md at the root claims the files beside it, not the whole project.
            if not memories.isdisjoint(folders[:-1] or folders) or any(each.match(path) for each in globs):
                found.add(path)
        everything = self.loader.everything
        found |= {file.path for file in everything.files if not file.imported_by or paths.is_markdown(file.path)}
        found |= set(filter(paths.is_markdown, everything.unreadable))
        return self._real_paths(found)

    def documents(self, files: list[str]) -> list[Document]:
        """Those of the files that can be read."""
        return [document for path in files if (document := self.library.get(path))]

    def kind(self, path: str) -> FileKind:
        """What the file at this real path is, by its name, the configuration and what leads to it."""
        kind = classify(path)
        summary = self.config.summary
        if self.config.history.match(path) or (summary and (path == summary.output or summary.sources.match(path))):
            return kind._replace(record=RecordKind.LOG)
        return kind

    def is_history(self, path: str) -> bool:
        """Whether the file records what was true once."""
        return self.kind(path).is_history

    def is_only_followed(self, path: str) -> bool:
        """Whether a plain run covers the file only because the agent is sent to it. Its findings are warnings."""
        return path in self.followed

    @cached_property
    def followed(self) -> set[str]:
        return set()

    def is_excluded(self, path: str) -> bool:
        return self.config.exclude.match(path) or bool(defaults.INSTALLED.search(path))

    def _real_paths(self, found: set[str]) -> list[str]:
        kept = (path for path in found - self.repo.listing.sparse if not self.is_excluded(path))
        return sorted(path for path in {self.repo.find(path) or path for path in kept} if not self.is_excluded(path))
