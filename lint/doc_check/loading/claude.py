"""What Claude Code loads."""

import re
from functools import cached_property

from doc_check.core import paths
from doc_check.core.globs import Globs, expand_braces
from doc_check.core.kinds import MEMORY_MOUNT, is_mounted
from doc_check.core.store import stored
from doc_check.loading.listings import ListEntry, Listings
from doc_check.loading.model import Context, Loaded, Loader, Moment
from doc_check.loading.scope import RULES_FOLDER, instructions_owner, rule_owner, scope_of
from doc_check.loading.settings import claude_settings
from doc_check.loading.visible import visible_lines, visible_text
from doc_check.markdown.document import Document
from doc_check.markdown.references.imports import at_words, spellings

_SKIPPED_TYPES = r"(?i)\.(?:markdown|mdx|mdc|jsonc|jsonl|ipynb|prisma|tf|example|luau|png|jpe?g|gif|pdf|xyz)\Z"


class ClaudeCode(Loader):
    name = "claude"
    title = "Claude Code"
    max_hops = 4

    @cached_property
    def listings(self) -> Listings:
        return Listings(self._repo, self._library)

    def context(self, folder: str = "", read: str | None = None) -> Context:
        context = super().context(folder, read)
        # The index of the auto-memory, if that is mounted. It imports nothing.
        index = self._repo.location.memory and self._library.get(f"{MEMORY_MOUNT}/MEMORY.md")
        if index and not self._is_blank(index):
            context.files.append(Loaded(index.path, index, "launch"))
        return context

    def lines(self, file: Loaded) -> list[tuple[int, str]]:
        return visible_lines(file.document)

    def text(self, file: Loaded) -> str:
        return visible_text(file.document)

    def list_entries(self, context: Context) -> list[ListEntry]:
        context.notices += self.listings.notices(context.folder)
        return self.listings.in_session(context.folder, context.read)

    @staticmethod
    @stored()
    def import_words(document: Document) -> list[tuple[int, str]]:
        found = []
        for word in at_words(document):
            for reading in word.readings:
                for spelling in spellings(reading):
                    found.append((word.start, spelling))
        return found

    def import_obstacle(self, target: str) -> str | None:
        if re.search(_SKIPPED_TYPES, target):
            return "file-type"
        if re.search(r"\b_.*_\b", target):
            return "emphasis"
        return None

    def shadowing_file(self, folders: list[str]) -> str | None:
        """The file in these folders that keeps Claude Code from reading AGENTS.md."""
        for folder in folders:
            for name in "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md":
                if self._repo.is_file(paths.child(folder, name)):
                    return paths.child(folder, name)
        return None

    def _folders_with_instructions(self) -> set[str]:
        folders = set()
        for path in self._repo.files:
            if path.endswith(("/CLAUDE.md", "/CLAUDE.local.md", "/AGENTS.md")) and not is_mounted(path):
                folders.add(instructions_owner(path))
            if RULES_FOLDER in path:
                # With the slash, a symlink that stands for the whole folder counts too.
                folders.add(rule_owner(f"{path}/") or "")
        return folders

    def _load_folder(self, context: Context, folder: str, moment: Moment) -> None:
        self._load(context, paths.child(folder, "CLAUDE.md"), moment)
        self._load(context, paths.child(folder, ".claude/CLAUDE.md"), moment)
        for path in sorted(self._repo.walk(paths.child(folder, RULES_FOLDER))):
            self._load_rule(context, folder, path, moment)
        self._load(context, paths.child(folder, "CLAUDE.local.md"), moment)

        deepest = folder
        if moment == "launch":  # a CLAUDE.md further down the way shadows an AGENTS.md above it too
            deepest = context.folder
        shadow = self.shadowing_file(paths.lineage(deepest))
        for path in paths.child(folder, "AGENTS.md"), paths.child(folder, ".claude/AGENTS.md"):
            if not shadow:
                self._load(context, path, moment)
            elif self._repo.is_file(path):
                # If an import of it was refused, that is the reason.
                context.skipped.setdefault(path, f"{shadow} exists and does not import it")

    def _load_rule(self, context: Context, folder: str, path: str, moment: Moment) -> None:
        if not path.endswith(".md"):
            context.skipped[path] = "only `.md` files are read as rules"
            return
        rule = self._library.get(path)
        if not rule or not scope_of(rule).is_limited:
            self._load(context, path, moment)
            return
        context.skipped[path] = f"it waits until the agent reads a file that matches {scope_of(rule).shown}"
        for each in self.imports(rule):  # these do not wait
            self._load(context, each.target, moment, Loaded(path, rule, moment))
        read = context.read and paths.is_within(context.read, folder) and paths.relative(context.read, folder)
        if context.reads_all or (read and scope_of(rule).matches(read)):
            context.woken.append(path)

    @staticmethod
    @stored()
    def _is_blank(document: Document) -> bool:
        return not visible_text(document)

    def _refusal(self, context: Context, path: str, importer: Loaded | None) -> str | None:
        if self._excludes.match(f"{self._repo.location.root}/{path}".lstrip("/")):
            return "`claudeMdExcludes` in the Claude Code settings matches it"
        if importer and self.import_obstacle(path) == "file-type":
            return f"`.{paths.extension(path)}` files cannot be imported"
        if importer and not paths.is_within(path, context.folder):
            return "an import from outside the launch folder needs the user's approval"
        return super()._refusal(context, path, importer)

    @cached_property
    def _excludes(self) -> Globs:
        """They are matched against absolute paths, so a relative glob matches nothing."""
        patterns: list[str] = []
        for glob in claude_settings(self._repo).strings("claudeMdExcludes"):
            if glob.startswith(("/", "**")):
                patterns += expand_braces(glob) or []
        return Globs(patterns)
