"""The file to split: who reads it, what cannot leave it, and the reasons to refuse it."""

from collections.abc import Iterable
from typing import NamedTuple

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.core.kinds import FileRole, classify
from doc_check.edit.moving import require_utf8
from doc_check.loading.agents import Agents
from doc_check.loading.model import Loaded, Loader
from doc_check.loading.scope import rule_owner, scope_of
from doc_check.markdown.document import Document
from doc_check.project.project import Project
from split_claude_md.outline import Outline
from split_claude_md.phrases import EarlierSplit, all_phrases, language_of

_FRAME_LINES = 10  # of a new file, for its title and the headings that it continues


class Reader(NamedTuple):
    title: str
    loaded: Loaded
    agent: Loader | None = None  # None for one that we know only by the names of its files


def readers_of(project: Project, document: Document) -> list[Reader]:
    """The agents that read the file. Claude Code comes first, if it is one."""
    readers = []
    unread = set(project.repo.files)
    for agent in project.agents:
        for file in agent.everything.files:
            if file.document is document:
                readers.append(Reader(agent.title, file, agent))
                if agent is not project.loader:
                    unread.discard(file.path)
    for name in sorted(unread):
        kind = classify(name)
        if kind.is_entry_point and kind.agent not in Agents._fields and project.repo.real(name) == document.path:
            readers.append(Reader(kind.agent.title() or "Another agent", Loaded(name, document, "launch")))
    return readers


class OriginalFile:
    def __init__(self, project: Project, path: str, limit: int) -> None:
        require_utf8(path, project.repo.read(path))
        self.project = project
        self.document = project.library.open(path)
        self.path = self.document.path
        self.limit = limit
        self.language = language_of(self.document)
        self.phrases = all_phrases()[self.language or "en"]
        self.earlier = EarlierSplit(project, self.document)

        self.readers = readers_of(project, self.document)
        self.other_readers = [reader for reader in self.readers if reader.agent is not project.loader]
        # How its first reader gets it. A file with none is taken to be read by itself.
        self.loaded = Loaded(self.path, self.document, "on-read")
        if self.readers:
            self.loaded = self.readers[0].loaded
        self.is_rule = rule_owner(self.loaded.path) is not None and not self.loaded.imported_by
        # A main file is a folder's own instruction file, which covers many topics. Any other is on one subject.
        is_named_so = classify(self.loaded.path).role is FileRole.INSTRUCTIONS
        self.is_main = not self.is_rule and (is_named_so or not self.loaded.imported_by)
        self.scope: tuple[str, ...] = ()
        frontmatter = 0
        if self.is_rule and scope_of(self.document).is_limited:
            self.scope = tuple(scope_of(self.document).texts)
            frontmatter = len(self.scope) + 4

        self.room = max(limit - _FRAME_LINES - frontmatter, limit // 2)  # for its lines in one new file
        self.outline = Outline(self.document, self.room)
        self.imports: set[int] = set()  # these lines may leave only for a file that loads with this one
        for reader in self.readers:
            if reader.agent:
                self.imports |= reader.agent.import_lines(self.document)
        # No split moves these lines, or the pieces that they stand in. Each has its reason.
        self.pinned = dict.fromkeys(self.earlier.lines, "it lists the other files") | self.outline.fixed

    @property
    def owner(self) -> str:
        """The folder that its instructions are for."""
        if not self.is_main:
            return rule_owner(self.loaded.path) or ""
        folder = paths.parent(self.loaded.path)
        if paths.name(folder) in (".claude", ".github"):
            return paths.parent(folder)
        return folder

    @property
    def start(self) -> str:
        """The outermost folder in which it loads at launch, or would but for its scope."""
        if self.loaded.moment == "launch" and not self.is_main:
            return ""
        return self.owner

    def why_it_must_load(self, lines: range) -> str | None:
        for line in lines:
            if line in self.imports:
                return f"line {line} imports a file"
            if line in self.pinned:
                return self.pinned[line]
        return None

    def size(self, lines: Iterable[int]) -> int:
        """In bytes."""
        return sum(len(self.document.line_text(line).encode()) + 1 for line in lines)

    def ensure_splittable(self) -> None:
        if not self.readers:
            skipped = self.project.loader.everything.skipped
            why = skipped.get(self.path, "it is not an instruction file, and none imports it")
            raise DocCheckError(f"no agent loads {self.path} by itself ({why}), so it needs no split")
        self.ensure_movable()

    def ensure_movable(self) -> None:
        if paths.name(self.loaded.path) == "CLAUDE.local.md" or self.project.repo.kept_out_of_git([self.path]):
            raise DocCheckError(
                f"{self.path} is private, and its parts would be files that git tracks.\n"
                "Move what the team may see to CLAUDE.md, or import files that you keep out of git yourself."
            )
        if not paths.is_markdown(self.path):
            raise DocCheckError(f"{self.path} is not Markdown, so it has no sections to split at")
