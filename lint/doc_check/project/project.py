"""One snapshot of a project."""

from functools import cached_property

from doc_check.core import paths
from doc_check.core.config.files import OWN_FILE, PYPROJECT
from doc_check.core.config.load import find_config, parse_config
from doc_check.core.config.model import Config
from doc_check.core.kinds import FileKind
from doc_check.files.library import Library
from doc_check.files.location import Location
from doc_check.files.reference_index import ReferenceIndex
from doc_check.files.resolve.resolver import Resolver
from doc_check.files.tree import Overlay, Repo
from doc_check.loading.agents import Agents
from doc_check.markdown.document import Document
from doc_check.project.catalog import Catalog


class Project:
    def __init__(self, repo: Repo, config: Config) -> None:
        self.repo = repo
        self.config = config
        self.library = Library(repo)
        self.agents = Agents.of(repo, self.library)
        self.loader = self.agents.claude
        relations = config.graph.relations if config.graph else None
        self.references = ReferenceIndex(repo, relations)
        self.resolver = Resolver(repo, self.library)
        self.catalog = Catalog(repo, config, self.library, self.agents, self.references, self.resolver)

    @staticmethod
    def open(location: Location, config_file: str | None = None, overlay: Overlay | None = None) -> "Project":
        return Project.of(Repo(location, overlay), config_file)

    @staticmethod
    def of(repo: Repo, config_file: str | None = None) -> "Project":
        if config_file:
            return Project(repo, parse_config(*repo.location.read_argument(config_file)))
        return Project(repo, find_config(repo.read_if_present, repo.disk.names("")))

    def with_changes(self, changes: Overlay) -> "Project":
        """The project as it would be after `changes`. Nothing is written."""
        repo = self.repo.with_changes(changes)
        source = self.config.source
        if source and source.path not in (OWN_FILE, PYPROJECT):  # the user named it
            if data := changes.get(source.path):
                return Project(repo, parse_config(source.path, data))
        elif OWN_FILE in changes or PYPROJECT in changes:
            return Project(repo, find_config(repo.read_if_present))
        return Project(repo, self.config)

    @cached_property
    def markdown(self) -> list[str]:
        """All the project's Markdown, by real path."""
        coverage = self.catalog.coverage
        return sorted(coverage.real_paths(set(filter(paths.is_markdown, self.repo.files))) | coverage.checked)

    @cached_property
    def corpus(self) -> list[str]:
        """The files that a plain `doc-check` covers, by real path."""
        return sorted(self.catalog.checked | self.catalog.followed)

    def covers(self, path: str) -> bool:
        """Whether the real path is in `corpus`. For an agent's own file this is the quicker way to ask."""
        return path in self.catalog.checked or path in self.catalog.followed

    def documents(self, files: list[str]) -> list[Document]:
        """Those of the files that can be read."""
        documents, _ = self.library.open_all(files)
        return documents

    def kind(self, path: str) -> FileKind:
        """What the file at this real path is, by its name, its text, the configuration and what leads to it."""
        return self.catalog.kind(path)

    def is_history(self, path: str) -> bool:
        """Whether the file records what was true once."""
        return self.kind(path).is_history

    def is_only_followed(self, path: str) -> bool:
        """Whether a plain run covers the file only because the agent is sent to it. Its findings are warnings."""
        return path not in self.catalog.checked and path in self.catalog.followed

    def is_excluded(self, path: str) -> bool:
        return self.catalog.coverage.is_excluded(path)

    def is_read(self, path: str) -> bool:
        """Whether the agent can open the file by itself."""
        return path in self.loader.everything.seen
