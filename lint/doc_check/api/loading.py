"""`run.loading`: what Claude Code loads and lists by itself, and through `agents`, what others do."""

from functools import partial

from doc_check.core import paths
from doc_check.core.kinds import FileRole, is_claude_memory
from doc_check.loading import visible
from doc_check.loading.hook_scripts import missing_hook_scripts
from doc_check.loading.import_attempts import ImportAttempt, import_attempts
from doc_check.loading.listings import ListEntry
from doc_check.loading.scope import instructions_owner, scope_of
from doc_check.markdown.document import Comment, Document
from doc_check.markdown.frontmatter import Frontmatter, Value
from doc_check.project.former_pointers import former_pointers
from doc_check.project.project import Project

__all__ = ["FileRole", "Frontmatter", "ImportAttempt", "ListEntry", "LoadingView", "is_claude_memory"]


class LoadingView:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.agents = project.agents
        self.is_read = project.is_read  # even if stripping then leaves nothing of it
        self.is_sent_to = project.catalog.is_sent_to
        self.is_pointed_to = project.catalog.is_pointed_to
        self.is_reachable = project.catalog.is_reachable  # this reads every document on the way
        self.memories = project.catalog.memories
        self.former_pointers = partial(former_pointers, project.repo, project.catalog)
        self.imports = partial(import_attempts, project.repo, project.agents)
        self.missing_hook_scripts = partial(missing_hook_scripts, project.repo)
        self.entries = project.agents.claude.listings.everywhere
        self.longest_entry = project.agents.claude.listings.longest_entry
        self.frontmatter = visible.claude_frontmatter
        self.memory_cut = visible.memory_cut
        self.tokens = visible.visible_tokens

    def at_launch(self) -> list[Document]:
        """What a session that starts at the root gets before its first prompt, in load order."""
        return [file.document for file in self.agents.claude.at_root.files]

    def ever(self) -> list[Document]:
        """All that such a session can get, whichever files it opens, in load order."""
        return [file.document for file in self.agents.claude.everything.files]

    def dead_links(self) -> dict[str, str]:
        """The symlinks that stand for a folder of skills, rules or their kin, each with its missing target."""
        return {link: target for link, target in self._project.catalog.coverage.broken_links.items() if target}

    def shadowing(self, path: str) -> tuple[str, str | None]:
        """The folder that an AGENTS.md is for, and the CLAUDE.md there or above that keeps it from loading, if any."""
        folder = instructions_owner(path)
        return folder, self.agents.claude.shadowing_file(paths.lineage(folder))

    def is_scoped(self, document: Document) -> bool:
        """Whether its `paths:` makes it wait for a matching file."""
        return scope_of(document).is_limited

    def dead_globs(self, document: Document) -> dict[Value, str]:
        """The globs in a rule file's `paths:` that match nothing, each with the reason."""
        from doc_check.api.kinds import SCOPES
        from doc_check.claims.judge import judge_of

        dead = {}
        for verdict in judge_of(self._project).verdicts(SCOPES, [document]):
            if verdict.fault:
                dead[Value(verdict.claim.subject, verdict.claim.start, verdict.claim.end)] = verdict.fault.message
        return dead

    def stripped_comments(self, document: Document) -> dict[Comment, bool]:
        """The comments that the model never gets, and for each, whether it reads as an order to the agent."""
        return {comment: visible.instructs_agent(comment) for comment in visible.stripped_comments(document)}
