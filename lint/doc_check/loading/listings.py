"""The skills, commands and subagents that the model gets, and how each is described to it."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from doc_check.core import paths
from doc_check.core.text import Source
from doc_check.files.library import Library
from doc_check.files.tree import Repo
from doc_check.loading.scope import claude_owner, scope_of
from doc_check.loading.settings import Settings, claude_settings
from doc_check.loading.visible import claude_frontmatter, counted_length, scalar

# The list of skills may take a share of the model's window. All sizes are in characters.
_LARGE_WINDOW = 3_000_000  # 1,000,000 tokens
_SMALL_WINDOW = 800_000  # 200,000 tokens
_BUILT_IN_SKILLS = 6_300
_LONGEST_FIRST_LINE = 100
_STAND_INS = {"skill": "Skill", "command": "Custom command"}
# A path within `.claude`: any SKILL.md in `skills` or near the top, or a file where a skill's folder belongs.
_LIKE_A_SKILL = r"""(?x)(?:(?P<group>/skills/[^/]+).* | (?!/commands/|/agents/)(?:/[^/]+){0,2})/(?i:skill\.md)
    | /skills/(?P<file>[^/]+)\.md"""

Obstacle = Literal[
    "manual",  # at most the user may start it
    "scoped",  # it waits for a file that matches its `paths:`
    "hidden",  # a skill of that name, or an entry nearer to the launch folder, takes its place
    "twin",  # another subagent has its name
    "incomplete",  # it lacks a usable name or description
    "misplaced",  # a skill whose file is not where Claude Code looks
]


class ListEntry(NamedTuple):
    """A skill, command or subagent, listed or not."""

    path: str  # as the agent reaches it, which may be through a symlink
    kind: str  # "skill", "command" or "subagent"
    name: str
    description: str = ""  # as the model gets it; empty when the list has no room for it
    is_cut: bool = False  # at the limit for one entry
    obstacle: Obstacle | None = None  # what keeps it off the list
    reason: str = ""  # the same, in words
    other: str = ""  # the path of the entry that hides it or shares its name, or where a misplaced skill belongs
    is_name_only: bool = False  # the settings ask for no description
    moment: str = "launch"  # or "on-read"

    @property
    def owner(self) -> str:
        """The folder that holds its `.claude`."""
        return claude_owner(self.path) or ""

    @property
    def line(self) -> str:
        """As it stands in the list."""
        if self.description:
            return f"- {self.name}: {self.description}\n"
        return f"- {self.name}\n"


class Listings:
    """Those of Claude Code."""

    def __init__(self, repo: Repo, library: Library) -> None:
        self._repo = repo
        self._library = library

    def everywhere(self) -> list[ListEntry]:
        """The entries of every `.claude` folder, each as a session that starts beside that folder finds it."""
        entries = []
        for owner in sorted({"", *self._files_by_owner}):
            if self._of(owner):
                entries += [entry for entry in self.at_launch(owner) if entry.owner == owner]
        return entries

    def at_launch(self, folder: str) -> list[ListEntry]:
        """The entries of a session that starts in `folder`, with those that are kept off its lists."""
        settings = claude_settings(self._repo, folder)
        entries = []
        for owner in paths.lineage(folder):
            entries += [_as_set(entry, settings) for entry in self._of(owner)]
        return _within_budget(list(_with_one_of_each_name(entries)), _room(settings, _LARGE_WINDOW))

    def in_session(self, folder: str, read: str | None) -> list[ListEntry]:
        """Those, and the skills that are added once the session opens the file `read`."""
        entries = {entry.path: entry for entry in self.at_launch(folder)}
        if not read:
            return list(entries.values())
        settings = claude_settings(self._repo, folder)
        taken = {entry.name for entry in entries.values() if _competes(entry)}
        for owner in reversed(paths.lineage(paths.parent(read))):
            is_deeper = owner != folder and paths.is_within(owner, folder)
            for found in self._of(owner):
                entry = _as_set(found, settings)._replace(moment="on-read")
                if entry.obstacle == "scoped":
                    if scope_of(self._source(entry.path)).matches(paths.relative(read, owner)):
                        entries[entry.path] = entry._replace(obstacle=None, reason="")
                elif is_deeper and entry.kind == "skill" and not entry.obstacle:
                    if entry.name in taken:
                        entry = entry._replace(name=f"{paths.relative(owner, folder)}:{entry.name}")
                    entries[entry.path] = entry
        return list(entries.values())

    def notices(self, folder: str) -> list[str]:
        """`at_launch` takes the model to have the largest window."""
        room = _room(claude_settings(self._repo, folder), _SMALL_WINDOW)
        size = 0
        for entry in self.at_launch(folder):
            if _competes(entry):
                size += counted_length(entry.line)
        if size <= room:
            return []
        return [f"The skills and commands take {size:,} characters. With 200,000 tokens, about {room:,} are listed."]

    def longest_entry(self, owner: str) -> int:
        """Where a description is cut, for the skills and commands of the `.claude` in that folder."""
        return _longest_entry(claude_settings(self._repo, owner))

    @cached_property
    def _files_by_owner(self) -> dict[str, list[str]]:
        """What git lists in each `.claude`, by the folder that holds it."""
        files: dict[str, list[str]] = {}
        for path in self._repo.files:
            if ".claude" in path and (owner := claude_owner(path)) is not None:
                files.setdefault(owner, []).append(path)
        return files

    def _of(self, owner: str) -> list[ListEntry]:
        """What one `.claude` folder offers, before entries compete for names and room."""
        return self._repo.once(("entries", owner), lambda: self._find(owner))

    def _find(self, owner: str) -> list[ListEntry]:
        home = paths.child(owner, ".claude")
        # A file that two symlinks lead to is listed once.
        skills: dict[str | None, ListEntry] = {}
        for entry in *_skills_in(self._repo, f"{home}/skills"), *self._commands(f"{home}/commands"):
            skills.setdefault(self._repo.real(entry.path), _described(entry, self._source(entry.path)))
        subagents: dict[str | None, ListEntry] = {}
        for path in self._markdown(f"{home}/agents"):
            subagents.setdefault(self._repo.real(path), _subagent(self._source(path), path))
        return [*skills.values(), *subagents.values(), *self._misplaced(owner, home)]

    def _commands(self, folder: str) -> Iterator[ListEntry]:
        """A folder of commands that has a SKILL.md is one command, named after the folder."""
        for path in self._markdown(folder):
            name = path.removeprefix(f"{folder}/").removesuffix(".md")
            if "/" not in name or name.endswith("/SKILL") or not self._repo.is_file(f"{paths.parent(path)}/SKILL.md"):
                yield ListEntry(path, "command", name.removesuffix("/SKILL").replace("/", ":"))

    def _misplaced(self, owner: str, home: str) -> Iterator[ListEntry]:
        reason = "Claude Code finds a skill only at `.claude/skills/NAME/SKILL.md`, in that letter case"
        for path in sorted(self._files_by_owner.get(owner, [])):
            match = "skill" in path.lower() and re.fullmatch(_LIKE_A_SKILL, path.removeprefix(home))
            if not match:
                continue
            group = match["group"] and home + match["group"]
            if group and (self._repo.is_file(f"{group}/SKILL.md") or self._repo.is_folder(f"{group}/.claude-plugin")):
                continue  # it is a skill, or a part of one or of a plug-in
            name = match["file"] or paths.name(paths.parent(path))
            if name in (".claude", "skills"):
                name = "NAME"
            right = f"{home}/skills/{name}/SKILL.md"
            yield ListEntry(path, "skill", name, obstacle="misplaced", reason=reason, other=right)

    def _markdown(self, folder: str) -> list[str]:
        found = []
        for path in self._repo.walk(folder):
            if path.endswith(".md") and self._repo.is_file(path):
                found.append(path)
        return sorted(found)

    def _source(self, path: str) -> Source:
        """The agent lists even a file that is too complex to be parsed here."""
        return self._library.get(path) or Source(path, self._repo.text(path) or "")


def shared_skills(repo: Repo, homes: list[str]) -> list[ListEntry]:
    """Skills as other agents list them: by the `name` and `description` of their frontmatter."""
    entries = []
    for home in homes:
        for found in _skills_in(repo, home):
            source = Source(found.path, repo.text(found.path) or "")
            entry = found._replace(name=scalar(source, "name") or found.name, description=scalar(source, "description"))
            if not entry.description:
                entry = entry._replace(obstacle="incomplete", reason="its frontmatter has no `description`")
            entries.append(entry)
    return entries


def _skills_in(repo: Repo, home: str) -> Iterator[ListEntry]:
    """Git may ignore them."""
    real = repo.real(home)
    names = {paths.name(paths.parent(path)) for path in repo.overlay}
    if real:
        names.update(repo.disk.names(real))
    for name in sorted(names):
        if repo.is_file(f"{home}/{name}/SKILL.md"):
            yield ListEntry(f"{home}/{name}/SKILL.md", "skill", name)


def _described(entry: ListEntry, source: Source) -> ListEntry:
    """Commands are listed as skills are."""
    front = claude_frontmatter(source)
    description = scalar(source, "description") or _first_line(source) or _STAND_INS[entry.kind]
    when = front and front.field("when_to_use")
    if when and when.values:
        description += " - " + ",".join(value.text for value in when.values)
    entry = entry._replace(description=re.sub(r"(?<!\s)\s*\n\s*", " ", description).strip())
    if scalar(source, "disable-model-invocation").lower() in ("true", "yes", "on", "1"):
        return entry._replace(obstacle="manual", reason="`disable-model-invocation` leaves it to the user")
    if entry.kind == "skill" and scope_of(source).is_limited:
        return entry._replace(obstacle="scoped", reason=f"it waits for a file that matches {scope_of(source).shown}")
    return entry


def _first_line(source: Source) -> str:
    """Of the text after the frontmatter, or of all of it where Claude Code sees none."""
    front, body = claude_frontmatter(source), source.text
    if front and front.end_line:
        body = body[front.start + len(front.text) + len("---") :]
    return _cut(re.sub(r"^#+\s+", "", body.lstrip().partition("\n")[0]).strip(), _LONGEST_FIRST_LINE, "...")


def _subagent(source: Source, path: str) -> ListEntry:
    front = claude_frontmatter(source)
    name, description = scalar(source, "name", literals=False), scalar(source, "description", literals=False)
    entry = ListEntry(path, "subagent", name, description.replace("\\n", "\n"))
    if front and front.error:
        return entry._replace(obstacle="incomplete", reason=front.error)
    if not name or not description:
        return entry._replace(obstacle="incomplete", reason="it needs frontmatter with a `name` and a `description`")
    if ":" in name or name.startswith("-"):
        return entry._replace(obstacle="incomplete", reason="its `name` holds a colon or starts with a dash")
    return entry


def _as_set(entry: ListEntry, settings: Settings) -> ListEntry:
    """What the settings leave of an entry."""
    if entry.kind == "subagent" or entry.obstacle == "misplaced":
        return entry
    override = settings.values("skillOverrides", entry.name)[:1]
    if override in (["off"], ["user-invocable-only"]):
        return entry._replace(obstacle="manual", reason="`skillOverrides` in the settings keeps it off the list")
    if override == ["name-only"]:
        return entry._replace(description="", is_name_only=True)
    text = _cut(entry.description, _longest_entry(settings), "…")
    return entry._replace(description=text.replace("<", "&lt;").replace(">", "&gt;"), is_cut=text != entry.description)


def _longest_entry(settings: Settings) -> int:
    return int(settings.number(0, "skillListingMaxDescChars")) or 1536


def _room(settings: Settings, window: int) -> int:
    """What Claude Code's own skills leave of the list's budget."""
    share = settings.number(0, "skillListingBudgetFraction") or 0.01
    budget = settings.number(0, "env", "SLASH_COMMAND_TOOL_CHAR_BUDGET") or window * share
    return max(0, round(budget) - _BUILT_IN_SKILLS)


def _cut(text: str, limit: int, dots: str) -> str:
    if counted_length(text) <= limit:
        return text
    return text.encode("utf-16-le", "surrogatepass")[: (limit - len(dots)) * 2].decode("utf-16-le", "ignore") + dots


def _with_one_of_each_name(entries: list[ListEntry]) -> Iterator[ListEntry]:
    """The first keeps the name. Skills and commands share their names, and subagents have their own."""
    holders: dict[tuple[str, bool], ListEntry] = {}
    for entry in entries:
        key = entry.name, entry.kind == "subagent"
        if entry.obstacle or holders.setdefault(key, entry) is entry:
            yield entry
            continue
        reason = f"`{holders[key].path}` is named `{entry.name}` too, and Claude Code keeps only one of the two"
        is_twin = entry.kind == "subagent" and entry.owner == holders[key].owner
        yield entry._replace(obstacle="twin" if is_twin else "hidden", reason=reason, other=holders[key].path)


def _competes(entry: ListEntry) -> bool:
    return entry.kind != "subagent" and not entry.obstacle


def _within_budget(entries: list[ListEntry], room: int) -> list[ListEntry]:
    """Every name is listed. Each description is then added in turn, if it still fits."""
    for entry in entries:
        if _competes(entry):
            room -= counted_length(f"- {entry.name}\n")
    for index, entry in enumerate(entries):
        if _competes(entry) and entry.description:
            cost = counted_length(f": {entry.description}")
            if cost <= room:
                room -= cost
            else:
                entries[index] = entry._replace(description="")
    return entries
