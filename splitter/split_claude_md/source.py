"""The file to split, and the reasons to refuse one."""

from functools import cached_property

from doc_check.core import paths
from doc_check.core.errors import DocCheckError
from doc_check.edit.moving import require_utf8
from doc_check.loading.loader import AGENTS_FILES, MAX_HOPS, Loaded
from doc_check.loading.scope import rule_owner, scope_of
from doc_check.project.defaults import AGENT_FILE
from doc_check.project.project import Project
from split_claude_md.outline import Outline

_SHARED_ADVICE = (
    "Other agents do not follow @imports, so they would lose whatever moved. Move what concerns one folder to an "
    "AGENTS.md there, move reference text to documents that this file links to, or raise `limits.lines`."
)


class Source:
    def __init__(self, project: Project, path: str, limit: int) -> None:
        require_utf8(path, project.repo.read(path))
        self.project = project
        self.document = project.library.open(path)
        self.path = self.document.path
        self.limit = limit

    @cached_property
    def outline(self) -> Outline:
        return Outline(self.document, self.limit)

    @cached_property
    def loaded(self) -> Loaded:
        context = self.project.loader.everything
        for file in context.files:
            if file.document is self.document:
                return file
        why = context.skipped.get(self.path, "it is not an instruction file, and none imports it")
        raise DocCheckError(f"Claude Code does not load {self.path} by itself ({why}), so it needs no split")

    @property
    def is_rule(self) -> bool:
        return rule_owner(self.loaded.path) is not None and not self.loaded.imported_by

    @property
    def is_main(self) -> bool:
        """Whether it is a folder's CLAUDE.md, which covers many topics, and not a file on one subject."""
        return not self.is_rule and (not self.loaded.imported_by or paths.name(self.loaded.path) == "CLAUDE.md")

    @property
    def owner(self) -> str:
        """The folder that its instructions are for."""
        if self.is_main:
            folder = paths.parent(self.loaded.path)
            return paths.parent(folder) if paths.name(folder) == ".claude" else folder
        return rule_owner(self.loaded.path) or ""

    @property
    def start(self) -> str:
        """The outermost folder in which it loads at launch, or would but for its scope."""
        return "" if self.loaded.moment == "launch" else self.owner

    @property
    def scope(self) -> tuple[str, ...]:
        scope = scope_of(self.document)
        return tuple(glob.text for glob in scope.globs) if self.is_rule and scope.is_limited else ()

    def ensure_splittable(self, by_imports: bool) -> None:
        if others := self._other_agents_names():
            how = "" if others[0] == self.path else f", through the symlink {others[0]}"
            raise DocCheckError(f"other agents read {self.path} too{how}.\n{_SHARED_ADVICE}")
        if paths.name(self.loaded.path) == "CLAUDE.local.md" or self.ignored([self.path]):
            raise DocCheckError(
                f"{self.path} is private, and its parts would be files that git tracks.\n"
                "Move what the team may see to CLAUDE.md, or import files that you keep out of git yourself."
            )
        if not paths.is_markdown(self.path):
            raise DocCheckError(f"{self.path} is not Markdown, so it has no sections to split at")
        if by_imports and not self.is_rule and self.loaded.hops >= MAX_HOPS:
            raise DocCheckError(
                f"{self.path} is {MAX_HOPS} imports deep, so its own imports would not load.\n"
                "Import it from CLAUDE.md directly, or use `--layout rules`."
            )

    def ignored(self, files: list[str]) -> list[str]:
        repo = self.project.repo
        return repo.git.ignored(files) if repo.git else list(filter(repo.ignored, files))

    def _other_agents_names(self) -> list[str]:
        repo = self.project.repo
        names = {*filter(AGENT_FILE.search, repo.files), *AGENTS_FILES, "GEMINI.md", ".windsurfrules", ".clinerules"}
        ours = (name for name in names if paths.name(name).startswith("CLAUDE.") or ".claude/" in name)
        foreign = names.difference(ours) | {name for name in names if paths.name(name) == "AGENTS.md"}
        shared = (name for name in foreign if "memory-bank/" not in name and repo.real(name) == self.path)
        return sorted(shared, key=lambda name: (name != self.path, paths.name(name) != "AGENTS.md", name))
