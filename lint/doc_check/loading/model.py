"""What the model of every agent answers: which files it loads, in which order, and which it skips."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import Literal, NamedTuple

from doc_check.core import paths
from doc_check.core.errors import UnreadableError
from doc_check.files.library import Library
from doc_check.files.tree import Repo
from doc_check.loading.listings import ListEntry
from doc_check.markdown.document import Document

Moment = Literal["launch", "on-read"]


class Loaded(NamedTuple):
    path: str  # as the agent reaches it, which may be a symlink
    document: Document
    moment: Moment
    imported_by: str | None = None
    hops: int = 0
    cut: int | None = None  # how many of its bytes arrive, where the agent stops before its end


class Import(NamedTuple):
    start: int  # of the `@`
    spelling: str  # the part of the word that names the file
    target: str


class Context:
    """A session that starts in `folder`, and then opens the file `read`, or every file."""

    def __init__(self, folder: str, read: str | None = None, reads_all: bool = False) -> None:
        self.folder = folder
        self.read = read
        self.reads_all = reads_all
        self.files: list[Loaded] = []  # in load order
        self.woken: list[str] = []  # the scoped rules that the reading brings, which load last
        self.skipped: dict[str, str] = {}  # each with the reason
        self.seen: set[str] = set()  # the real paths of the files that were opened
        self.unreadable: list[str] = []
        self.notices: list[str] = []  # what the answer takes for granted, or leaves out


class Loader(ABC):
    name: str  # as `context --agent` and `FileKind.agent` spell it
    title: str
    max_hops = 0  # of a chain of imports
    follows_imports = True
    loads_on_read = True  # whether a deeper folder's file arrives when a file there is read

    def __init__(self, repo: Repo, library: Library) -> None:
        self._repo = repo
        self._library = library

    def context(self, folder: str = "", read: str | None = None) -> Context:
        on_the_way = paths.lineage(paths.parent(read or ""))
        visited = {each for each in on_the_way if paths.is_within(each, folder)}
        return self._run(Context(folder, read), visited)

    @cached_property
    def at_root(self) -> Context:
        return self.context()

    @cached_property
    def everything(self) -> Context:
        """All that the agent can load by itself. What does not load at launch in the root counts as "on-read"."""
        return self._run(Context("", reads_all=True), self._folders_with_instructions())

    def imports(self, document: Document) -> list[Import]:
        """The `@` words that the agent resolves to a file."""
        found: dict[int, Import] = {}
        for start, spelling in self.import_words(document):
            if spelling.startswith(("/", "~")):
                target = self._repo.location.inside(spelling)
            else:
                target = paths.join(paths.parent(document.path), spelling)
            if target and self._repo.is_file(target):
                found.setdefault(start, Import(start, spelling, target))
        return list(found.values())

    @staticmethod
    def import_words(document: Document) -> list[tuple[int, str]]:
        """Where each `@` stands, with each path that the agent tries for it, in order."""
        return []

    def import_obstacle(self, target: str) -> str | None:
        """What keeps the agent from importing the file, however its path is written."""
        return None

    def import_lines(self, document: Document) -> set[int]:
        return {document.line_at(each.start) for each in self.imports(document)}

    def lines(self, file: Loaded) -> list[tuple[int, str]]:
        """The lines that the model gets, each with its number in the file."""
        return list(enumerate(file.document.lines, 1))

    def text(self, file: Loaded) -> str:
        return "\n".join(text for _, text in self.lines(file)).strip()

    @abstractmethod
    def list_entries(self, context: Context) -> list[ListEntry]:
        """The skills and their kin that the session finds. What else its user should know is added to `context`."""

    @abstractmethod
    def _folders_with_instructions(self) -> set[str]: ...

    @abstractmethod
    def _load_folder(self, context: Context, folder: str, moment: Moment) -> None: ...

    def _run(self, context: Context, visited: set[str]) -> Context:
        for folder in reversed(paths.lineage(context.folder)):
            self._load_folder(context, folder, "launch")
        for folder in sorted(visited - {context.folder}):
            self._load_folder(context, folder, "on-read")
        for path in context.woken:
            self._load(context, path, "on-read")
        # A file that was refused on one way may have loaded on another.
        loaded = {file.document.path for file in context.files}
        for path in list(context.skipped):
            if self._repo.real(path) in loaded:
                del context.skipped[path]
        return context

    def _folders_with(self, names: Iterable[str]) -> set[str]:
        """Those below the root that hold a file of one of the names."""
        endings = tuple(f"/{name}" for name in names)
        return {paths.parent(path) for path in self._repo.files if path.endswith(endings)}

    def _refusal(self, context: Context, path: str, importer: Loaded | None) -> str | None:
        """Why the agent does not open a file that it has found."""
        if importer and importer.hops >= self.max_hops:
            return f"{importer.path} imports it, but imports stop after {self.max_hops} hops"
        return None

    @staticmethod
    def _is_blank(document: Document) -> bool:
        return not document.text.strip()

    def _load(self, context: Context, path: str, moment: Moment, importer: Loaded | None = None, room: int = 0) -> None:
        """With `room`, only so many bytes arrive."""
        if self._repo.real(path) in context.seen or not self._repo.has_entry(path):
            return
        reason = self._refusal(context, path, importer)
        if reason:
            context.skipped[path] = reason
            return
        try:
            document = self._library.open(path)
        except UnreadableError as error:
            context.skipped[path] = error.cause
            context.unreadable.append(path)
            return
        context.seen.add(document.path)
        if self._is_blank(document):
            context.skipped[path] = "it has no text for the model"
            return
        loaded = Loaded(path, document, moment)
        if importer:
            loaded = loaded._replace(imported_by=importer.path, hops=importer.hops + 1)
        if room and document.data[room:].strip():
            loaded = loaded._replace(cut=room)
        context.files.append(loaded)
        for each in self.imports(document):
            self._load(context, each.target, moment, loaded)
