"""Slash commands, skills and subagents."""

import re
from collections.abc import Iterator
from typing import NamedTuple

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
_FILE = r"(?:^|([^/]+)/)(?:skills/([^/]+)/SKILL|(commands|agents)/(?:([^/]+)/)*([^/]+))\.md\Z"
# A project may once have had its own command of such a name, and Claude Code still answers to it.
_BUILT_IN = (
    "agents|batch|clear|code-review|compact|config|context|cost|debug|doctor|explore|export|general-purpose|help|hooks"
    "|init|loop|mcp|memory|model|plan|pr-comments|release-notes|resume|review|run|schedule|security-review|simplify"
    "|status|verify"
)


class _Entry(NamedTuple):
    path: str
    noun: str
    namespace: str  # the folder of its plug-in, or else the subfolder of a project's command


class Entries(Kind):
    """The context is `/` for a name that is written as a command."""

    name = "entry"

    def extract(self, document: Document, *settings: str) -> Iterator[Claim]:
        seen = set(_BUILT_IN.split("|"))
        for match in mentions(document, _CITED):
            if match["name"] not in seen:
                seen.add(match["name"])
                yield Claim(document.path, *match.span("name"), match["name"], (match["slash"] or "",))

    def holds(self, claim: Claim, snapshot: Snapshot) -> bool:
        """It may have moved to another folder or plug-in, unless the claim names the plug-in."""
        if ":" in claim.subject:
            return self.held(claim, snapshot)
        return claim.subject in snapshot.once("entries by name", lambda: _by_name(snapshot))

    def held(self, claim: Claim, then: Snapshot) -> bool:
        return any(_meant(claim, then))

    def may_have_held(self, claim: Claim, now: Snapshot) -> bool:
        name = claim.subject.rpartition(":")[2]
        removed = [*now.repo.history.ending_with(f"{name}.md"), *now.repo.history.ending_with(f"{name}/SKILL.md")]
        return any(re.search(_FILE, path) for path in removed)

    def cites(self, claim: Claim, snapshot: Snapshot) -> list[str]:
        return [entry.path for entry in _meant(claim, snapshot)]

    def loss(self, claim: Claim, then: Snapshot, now: Snapshot) -> Fault | None:
        entry = next(_meant(claim, then))
        fate = now.repo.history.fate(entry.path)
        # What is now kept out of git, or behind a symlink, may still be offered.
        if not fate or now.repo.ignored(entry.path) or now.find(entry.path):
            return None
        return Fault(f"the {entry.noun} `{claim.subject}` {fate}", fate.commit)


def _meant(claim: Claim, snapshot: Snapshot) -> Iterator[_Entry]:
    """No subagent is called with a slash, and no command without one or a namespace."""
    *namespace, name = claim.subject.split(":")
    for entry in snapshot.once("entries by name", lambda: _by_name(snapshot)).get(name, []):
        if namespace:
            if entry.namespace in ("", namespace[0]):
                yield entry
        elif (entry.noun, *claim.context) not in (("subagent", "/"), ("command", "")):
            yield entry


def _by_name(snapshot: Snapshot) -> dict[str, list[_Entry]]:
    files = sorted(path for path in snapshot.files if path.endswith(".md"))
    snapshot.fetch(path for path in files if "agents/" in path)
    found: dict[str, list[_Entry]] = {}
    for path in files:
        match = re.search(_FILE, path)
        if not match or classify(path).is_history or re.match(r"docs?/", path):
            continue
        namespace, skill, folder, subfolder, name = match.groups("")
        noun = {"commands": "command", "agents": "subagent"}.get(folder, "skill")
        if namespace.startswith("."):
            namespace = subfolder
        # A subagent goes by the `name` in its frontmatter, whatever its file is called.
        if noun == "subagent" and (declared := re.search(r"(?m)^name: *[\"']?([\w-]+)", snapshot.text(path) or "")):
            name = declared[1]
        found.setdefault(skill or name, []).append(_Entry(path, noun, namespace))
    return found


ENTRIES = Entries()
