"""Slash commands, skills and subagents."""

import re
from collections.abc import Iterator

from doc_check.claims.mentions import mentions
from doc_check.claims.model import Claim, Fault, Kind
from doc_check.claims.snapshot import Snapshot
from doc_check.core.kinds import classify
from doc_check.markdown.document import Document

# After a sign; with a dash or a colon in it; or called a skill or an agent.
_CITED = (
    r"(?a)(?<![\w/.@-])(?:(?<![^\s`*(])(?<![A-Z]{3} )(?P<slash>/)(?:project:)?|@(?:agent-)?|subagent_type\W{1,4}"
    r"|(?=\w++(?:[:-]\w|[`*]+ (?:skill|(?:sub-?)?agent)\b)))(?P<name>[a-z][\w-]++(?::[a-z][\w-]++)*+)(?!/|[.:]\w)"
)
_FILE = r"(?:^|/)(?:skills/([^/]+)/SKILL|(commands|agents)/(?:[^/]+/)*([^/]+))\.md\Z"
# A project may once have had its own command of such a name, and Claude Code still answers to it.
_BUILT_IN = (
    "agents|batch|clear|code-review|compact|config|context|cost|debug|doctor|explore|export|general-purpose|help|hooks"
    "|init|loop|mcp|memory|model|plan|pr-comments|release-notes|resume|review|run|schedule|security-review|simplify"
    "|status|verify"
)


class Entries(Kind):
    """The context is the folder that it cannot be in: a subagent is called with no slash, and a command with one."""

    name = "entry"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        seen = set(_BUILT_IN.split("|"))
        for match in mentions(document, _CITED):
            if match["name"] not in seen:
                seen.add(match["name"])
                other_folder = "commands"
                if match["slash"]:
                    other_folder = "agents"
                yield Claim(document.path, *match.span("name"), match["name"], (other_folder,))

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        """It may have moved to another folder or plug-in, unless the claim names the plug-in."""
        if ":" in claim.subject:
            return self.held(claim, snapshot)
        return claim.subject in _by_name(snapshot)

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return bool(self.cites(claim, then))

    def may_have_held(self, claim: Claim, now: Snapshot) -> bool:
        name = claim.subject.rpartition(":")[2]
        removed = [*now.repo.history.ending_with(f"{name}.md"), *now.repo.history.ending_with(f"{name}/SKILL.md")]
        return any(re.search(_FILE, path) for path in removed)

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        *namespace, name = claim.subject.split(":")
        folders = _by_name(snapshot).get(name, {})
        if not namespace:
            return [path for path, folder in folders.items() if folder != claim.context[0]]
        # It is the folder of a plug-in or of a command, unless the whole project is one plug-in.
        home = rf"(?:^|/){namespace[0]}/|^(?:skills|commands|agents)/"
        return [path for path in folders if re.search(home, path)]

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        path = self.cites(claim, then)[0]
        fate = now.repo.history.fate(path)
        # What is now kept out of git, or behind a symlink, may still be offered.
        if not fate or now.repo.ignored(path) or now.find(path):
            return None
        return Fault(f"`{claim.subject}` is gone: `{path}` {fate}", fate.commit)


def _by_name(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    """The files of each name, with the folder that tells what they define."""

    def read() -> dict[str, dict[str, str]]:
        files = sorted(path for path in snapshot.files if path.endswith(".md"))
        snapshot.fetch(path for path in files if "agents/" in path)
        found: dict[str, dict[str, str]] = {}
        for path in files:
            match = re.search(_FILE, path)
            if not match or classify(path).is_history or re.match(r"docs?/", path):
                continue
            skill, folder, name = match.groups("")
            # A subagent goes by the `name` in its frontmatter, whatever its file is called.
            if folder == "agents":
                declared = re.search(r"(?m)^name: *[\"']?([\w-]+)", snapshot.text(path) or "")
                if declared:
                    name = declared[1]
            found.setdefault(skill or name, {})[path] = folder
        return found

    return snapshot.once("entries by name", read)


ENTRIES = Entries()
