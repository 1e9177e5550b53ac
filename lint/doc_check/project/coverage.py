"""Which files a plain check covers, as far as can be told without reading references. Paths are real ones."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from doc_check.core import paths
from doc_check.core.config.model import Config
from doc_check.core.kinds import AGENT_FOLDERS, FileRole, classify, is_agent_file, is_claude_memory
from doc_check.files.tree import Repo
from doc_check.loading.agents import Agents

_INSTALLED = frozenset({"node_modules", "site-packages"})
_PLUGIN_MANIFESTS = ("/.claude-plugin/plugin.json", "/.claude-plugin/marketplace.json", "/.codex-plugin/plugin.json")
# An agent's folder or, below it, one of its homes, one skill, or a group of the other kinds.
_PLACE = rf"/(?:{'|'.join(AGENT_FOLDERS)})(?:/skills(?:/[^/]+)?|/(?:rules|commands|agents)(?:/[^.]+)?)?\Z"


class Coverage:
    def __init__(self, repo: Repo, config: Config, agents: Agents) -> None:
        self._repo = repo
        self._config = config
        self._agents = agents

    @cached_property
    def checked(self) -> set[str]:
        """The agents' own files, what they import, and what the configuration adds."""
        found = {*filter(is_agent_file, self._repo.files), *self.configured}
        for files in self.memory_files.values():
            found.update(files)
        for link, target in self.broken_links.items():
            if target is None:  # so that the run says that it could not follow it
                found.add(link)
        for real, alias in self.aliases.items():
            if classify(alias).is_entry_point:
                found.add(real)
        for agent in self._agents:
            for file in agent.everything.files:
                if not file.imported_by or paths.is_markdown(file.path):
                    found.add(file.path)
            found.update(filter(paths.is_markdown, agent.everything.unreadable))
        return self.real_paths(found)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """For a file that an agent reaches through a symlink or a plug-in, the path that tells what it is."""
        aliases: dict[str, str] = {}
        for real, alias in self._other_names():
            has_own_role = is_agent_file(real) and classify(real).role is not FileRole.NOTE
            if real in self._repo.files and is_agent_file(alias) and not has_own_role:
                aliases.setdefault(real, alias)
        return aliases

    @cached_property
    def configured(self) -> set[str]:
        globs = [index.covers for index in self._config.indexes]
        globs.append(self._config.include)
        if self._config.summary:
            globs.append(self._config.summary.sources)
        found: set[str] = set()
        for each in globs:
            if each:
                found.update(filter(each.match, self._markdown))
        return found

    @cached_property
    def memory_files(self) -> dict[str, list[str]]:
        """Markdown by the nearest MEMORY.md over it, which may be missing in a folder of Claude Code's own."""
        by_folder = defaultdict(list)
        for path in self._markdown:
            by_folder[paths.parent(path)].append(path)
        files: dict[str, list[str]] = {}
        for folder, markdown in by_folder.items():
            for above in paths.lineage(folder)[:-1] or [""]:  # one at the root claims only its neighbours
                index = paths.child(above, "MEMORY.md")
                is_top_of_own = is_claude_memory(index) and not is_claude_memory(above)
                if is_top_of_own or (index in self._repo.files and classify(index).role is FileRole.MEMORY_INDEX):
                    files.setdefault(index, []).extend(markdown)
                    break
        return files

    @cached_property
    def broken_links(self) -> dict[str, str | None]:
        """The links that stand for a folder of skills or the like, each with its missing target, or None if outside."""
        broken = {}
        for link in self._symlinks:
            if paths.is_markdown(link) or not re.search(_PLACE, f"/{link}") or self._repo.find(link) is not None:
                continue
            target = self._repo.real(link)
            # One that is ignored or in a submodule is yet to be installed.
            if target is None or not (self._repo.ignored(f"{target}/") or self._repo.is_foreign(f"{target}/SKILL.md")):
                broken[link] = target
        return broken

    def is_excluded(self, path: str) -> bool:
        return self._config.exclude.match(path) or not _INSTALLED.isdisjoint(path.split("/"))

    def real_paths(self, found: set[str]) -> set[str]:
        """Those that are on the disk and not excluded, each under its real path."""
        reals = set()
        for path in found - self._repo.listing.sparse:
            real = self._repo.find(path) or path
            if not self.is_excluded(path) and (real == path or not self.is_excluded(real)):
                reals.add(real)
        return reals

    @cached_property
    def _markdown(self) -> list[str]:
        return [path for path in self._repo.files if paths.is_markdown(path)]

    @cached_property
    def _symlinks(self) -> list[str]:
        """Those among the agents' files. Git knows which of the files that it watches are links."""
        found = []
        for path in self._repo.files & (self._repo.listing.links.keys() | self._repo.listing.unwatched):
            is_the_agents = is_agent_file(path) or not AGENT_FOLDERS.isdisjoint(path.split("/"))
            if is_the_agents and self._repo.real(path) != path:
                found.append(path)
        return sorted(found)

    def _other_names(self) -> Iterator[tuple[str, str]]:
        """Each after the real path. A plug-in keeps at its root what a project keeps in `.claude`."""
        for link in self._symlinks:
            for path in self._repo.walk(link):
                yield self._repo.real(path) or path, path
        for manifest in self._repo.files:
            if "-plugin/" not in manifest or not f"/{manifest}".endswith(_PLUGIN_MANIFESTS):
                continue
            root = paths.parent(paths.parent(manifest))
            for home in "skills", "commands", "agents":
                for path in filter(paths.is_markdown, self._repo.walk(paths.child(root, home))):
                    # A folder named `agents` often holds pages about them too.
                    if home != "agents" or (self._repo.text(path) or "").startswith("---"):
                        yield path, paths.child(root, ".claude/") + path.removeprefix(root).lstrip("/")
